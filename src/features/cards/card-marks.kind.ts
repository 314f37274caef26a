import { groupBy } from 'es-toolkit';
import { allOf, AnkiClient, cardIds, setCardValues } from '../../anki';
import { defineKind, edits, keysOf } from '../../journal';

// Anki's searches, and the queue that each stands for.
const SET_ASIDE = { suspended: -1, 'buried-sibling': -2, 'buried-manually': -3 };
const FLAGS = [1, 2, 3, 4, 5, 6, 7];

type Status = keyof typeof SET_ASIDE | 'active';
type Marks = { status: Status; flag: number };

/** Whether a card is suspended or buried, and its flag. Searches tell that without rendering the card. */
export const cardMarks = defineKind<AnkiClient, number, Marks>({
  ...{ name: 'cardMarks', noun: 'card', place: AnkiClient, stage: 'cards' },

  async read(anki, ids) {
    const matching = async (term?: string): Promise<Set<number>> =>
      new Set(await anki.call('findCards', { query: allOf(cardIds(ids), term) }));
    const statuses = Object.keys(SET_ASIDE) as Status[];
    const [existing, byStatus, byFlag] = await Promise.all([
      matching(),
      Promise.all(statuses.map((status) => matching(`is:${status}`))),
      Promise.all(FLAGS.map((flag) => matching(`flag:${flag}`))),
    ]);
    const marksOf = (id: number): Marks => ({
      status: statuses.find((_, i) => byStatus[i]?.has(id)) ?? 'active',
      flag: FLAGS.find((_, i) => byFlag[i]?.has(id)) ?? 0,
    });
    return ids.map((id) => (existing.has(id) ? marksOf(id) : null));
  },

  async restore(anki, steps) {
    const calls: Promise<unknown>[] = [];

    // Only Anki knows a card's proper queue, and it returns a card there only from suspension.
    // A card that cannot then be buried again is at least not left suspended.
    const moving = edits(steps).filter(({ current, target }) => current.status !== target.status);
    const waking = moving.filter(({ target }) => target.status !== 'suspended');
    if (moving.length > 0) calls.push(anki.call('suspend', { cards: keysOf(moving) }));
    if (waking.length > 0) calls.push(anki.call('unsuspend', { cards: keysOf(waking) }));
    for (const { key, target } of moving) {
      if (target.status !== 'active' && target.status !== 'suspended') {
        calls.push(setCardValues(anki, key, { queue: SET_ASIDE[target.status] }));
      }
    }
    const flagged = edits(steps).filter(({ current, target }) => current.flag !== target.flag);
    for (const [flag, group] of Object.entries(groupBy(flagged, ({ target }) => target.flag))) {
      calls.push(anki.call('setFlag', { cards: keysOf(group), flag: Number(flag) }));
    }
    await Promise.all(calls);
  },
});
