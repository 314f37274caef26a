import { groupBy } from 'es-toolkit';
import { type Collection, type Marks, setCardValues } from '../../collection';
import { defineKind, type Edit, edits, keysOf } from '../../journal';

// The queue that each status stands for.
const SET_ASIDE = { suspended: -1, 'buried-sibling': -2, 'buried-manually': -3 };

/** Whether a card is suspended or buried, and its flag. */
export const cardMarks = defineKind<number, Marks, number>({
  ...{ name: 'cardMarks', noun: 'card', stage: 'cards', isEntangled: true },

  async read(collection, cards, backup) {
    return (await collection.call('cardMarks', { cards })).map((card, i) => {
      if (typeof card?.lentQueue === 'number') backup?.keep(cards[i] ?? 0, card.lentQueue);
      return card && { status: card.status, flag: card.flag };
    });
  },

  async restore(collection, steps) {
    const calls: Promise<unknown>[] = [];

    // Only Anki knows a card's proper queue, and it returns a card there only from suspension.
    // A card that cannot then be buried again is at least not left suspended.
    const moving = edits(steps).filter(({ current, target }) => current.status !== target.status);
    const waking = moving.filter(({ target }) => target.status !== 'suspended');
    if (moving.length > 0) calls.push(collection.call('suspend', { cards: keysOf(moving) }));
    if (waking.length > 0) calls.push(collection.call('unsuspend', { cards: keysOf(waking) }));
    for (const { key, target } of moving) {
      if (target.status !== 'active' && target.status !== 'suspended') {
        calls.push(setCardValues(collection, key, { queue: SET_ASIDE[target.status] }));
      }
    }
    const flagged = edits(steps).filter(({ current, target }) => current.flag !== target.flag);
    for (const [flag, group] of Object.entries(groupBy(flagged, ({ target }) => target.flag))) {
      calls.push(collection.call('setFlag', { cards: keysOf(group), flag: Number(flag) }));
    }
    await Promise.all(calls);
    await restoreLentQueues(
      collection,
      waking.filter(({ target, kept }) => target.status === 'active' && kept !== undefined),
    );
  },
});

/** Anki wakes a card into the queue of its type, which is not always the one that a filtered deck gave it. */
async function restoreLentQueues(
  collection: Collection,
  woken: Edit<number, Marks, number>[],
): Promise<void> {
  if (woken.length === 0) return;
  const now = await collection.call('cardMarks', { cards: keysOf(woken) });
  const astray = woken.filter(({ kept }, i) => (now[i]?.lentQueue ?? kept) !== kept);
  await Promise.all(astray.map(({ key, kept }) => setCardValues(collection, key, { queue: kept })));
}
