import { chunk, groupBy } from 'es-toolkit';
import { cardOrdinals } from '../../../content/template';
import type { CardFacts, Marks } from '../../actions/bulk';
import { eachNoteMatching, fieldEntries, setCardValues } from '../../lookup';
import { fromModel } from '../../note-type';
import { allOf, cardIds, noteIds } from '../../search';
import type { Anki, Fallbacks } from '../actions/vocabulary';

const SET_ASIDE = ['suspended', 'buried-sibling', 'buried-manually'] as const;
const FLAGS = [1, 2, 3, 4, 5, 6, 7];
const CARDS_PER_READ = 500;
const REPOSITIONING = 'Moving these cards in the queue';

/** Working the day out takes several requests, and confirming it takes one. */
const lastDay = new WeakMap<Anki, { number: number; rollover: number }>();

export const bulkFallbacks: Fallbacks = {
  async studyDay(anki, { sample }) {
    const known = lastDay.get(anki);
    const query = known && `${cardIds([sample.cardId])} prop:due=${sample.due - known.number}`;
    if (query && (await anki.call('findCards', { query })).length > 0) return known;
    const [number, rollover] = await Promise.all([anki.call('dayNumber'), anki.call('rolloverHour')]);
    if (number !== null) lastDay.set(anki, { number, rollover });
    return { number, rollover };
  },

  isFsrsOn: () => Promise.resolve(null),

  /** Searches tell that without rendering the cards. */
  async cardMarks(anki, { cards }) {
    const matching = async (term?: string): Promise<Set<number>> =>
      new Set(await anki.call('findCards', { query: allOf(cardIds(cards), term) }));
    const [existing, byStatus, byFlag] = await Promise.all([
      matching(),
      Promise.all(SET_ASIDE.map((status) => matching(`is:${status}`))),
      Promise.all(FLAGS.map((flag) => matching(`flag:${flag}`))),
    ]);
    const marksOf = (id: number): Marks => ({
      status: SET_ASIDE.find((_, i) => byStatus[i]?.has(id)) ?? 'active',
      flag: FLAGS.find((_, i) => byFlag[i]?.has(id)) ?? 0,
    });
    return cards.map((id) => (existing.has(id) ? marksOf(id) : null));
  },

  async cardFacts(anki, { query }) {
    const [ids, queued] = await Promise.all([
      anki.call('findCards', { query }),
      anki.call('findCards', { query: allOf(query, 'is:new -deck:filtered') }),
    ]);
    const hasPosition = new Set(queued);
    const facts: CardFacts[] = [];
    for (const cards of chunk(
      ids.sort((a, b) => a - b),
      CARDS_PER_READ,
    )) {
      for (const card of await anki.call('cardsInfo', { cards })) {
        if (!card) continue;
        const { cardId: id, note, ord, reps, due } = card;
        facts.push({ id, note, ord, reps, position: hasPosition.has(id) ? due : null });
      }
    }
    return facts;
  },

  async requirePositions(anki) {
    if (await anki.isRewrite()) await anki.call('requireOwnActions', { job: REPOSITIONING });
  },

  async setPositions(anki, { positions }) {
    const taken = await Promise.all(positions.map(([card, due]) => setCardValues(anki, card, { due })));
    if (taken.includes(false)) await anki.call('requireOwnActions', { job: REPOSITIONING });
  },

  /** Only the cards of a note that has more than its text calls for are rendered. */
  async emptyCards(anki) {
    const models = await anki.call('findModelsByName', { modelNames: await anki.call('modelNames') });
    const types = new Map(models.map((model) => [model.name, fromModel(model)]));
    const wanted = new Map<number, number[]>();
    for await (const note of eachNoteMatching(anki, allOf())) {
      const type = types.get(note.modelName);
      const ordinals = type && cardOrdinals(type, Object.fromEntries(fieldEntries(note)));
      if (ordinals && ordinals.length < note.cards.length) wanted.set(note.noteId, ordinals);
    }
    const facts = await anki.call('cardFacts', { query: noteIds([...wanted.keys()]) });
    return Object.entries(groupBy(facts, ({ note }) => note)).map(([id, all]) => {
      const empty = all.filter(({ note, ord }) => !wanted.get(note)?.includes(ord));
      return { note: Number(id), cards: empty.map((card) => card.id), isAll: empty.length === all.length };
    });
  },

  async tagsOfNotes(anki, { notes }) {
    return (await anki.call('notesInfo', { notes })).map((note) => note?.tags ?? null);
  },

  async updateNotes(anki, { notes }) {
    await Promise.all(notes.map((note) => anki.call('updateNoteFields', { note })));
  },
};
