import { type Engine, type Handler, refuse } from './addon-actions';
import { latestRewrite } from './rewrite-quirks';
import type { Addon, Params } from './types';

type Quirks = Record<string, Handler>;

const creatingDecks =
  (action: string): Handler =>
  async (params, engine) => {
    for (const deck of params.decks ?? [params.deck]) await engine.call('createDeck', { deck });
    return engine.call(action, params);
  };

const wipingUndo =
  (action: string): Handler =>
  async (params, engine) => {
    const result = await engine.call(action, params);
    await engine.python('col.db.execute("update col set id = id")');
    return result;
  };

const joiningTags =
  (action: string): Handler =>
  (params, engine) =>
    engine.call(action, { ...params, tags: [params.tags].flat().join(' ') });

async function requireCards(cards: number[], engine: Engine) {
  const states: (boolean | null)[] = await engine.call('areSuspended', { cards });
  if (states.includes(null)) refuse(`Card was not found: ${cards[states.indexOf(null)]}`);
}

const failingAfterValidCards =
  (action: string): Handler =>
  async (params, engine) => {
    const result = await engine.call(action, params);
    await requireCards(params.cards, engine);
    return result;
  };

const everyRelease: Quirks = {
  getDeckStats: creatingDecks('getDeckStats'),
  cardReviews: creatingDecks('cardReviews'),
  getLatestReviewID: creatingDecks('getLatestReviewID'),
};

const old: Quirks = {
  ...Object.fromEntries(
    ['updateNoteFields', 'replaceTags', 'changeDeck', 'setSpecificValueOfCard', 'setEaseFactors'].map(
      (action) => [action, wipingUndo(action)],
    ),
  ),
  async getDeckConfig({ deck }, engine) {
    const names = await engine.call('deckNames');
    return names.includes(deck) && engine.call('getDeckConfig', { deck });
  },
};

const rewritten: Quirks = {
  addTags: joiningTags('addTags'),
  async removeTags({ notes, tags }, engine, { countWrite }) {
    const unwanted = [tags].flat().join(' ').toLowerCase().split(' ');
    for (const note of await engine.call('notesInfo', { notes })) {
      const kept = note.tags?.filter((tag: string) => !unwanted.includes(tag.toLowerCase()));
      countWrite();
      if (kept) await engine.call('updateNoteTags', { note: note.noteId, tags: kept });
    }
    return null;
  },
  async cardsInfo({ cards, fields }, engine) {
    const infos: Params[] = await engine.call('cardsInfo', { cards });
    const wanted = ([key]: [string, unknown]) => !fields || key === 'cardId' || fields.includes(key);
    return infos.map((info) => Object.fromEntries(Object.entries(info).filter(wanted)));
  },
  async getDecks({ cards }, engine) {
    await requireCards(cards, engine);
    return engine.call('getDecks', { cards });
  },
  async updateNoteFields({ note }, engine) {
    const [current] = await engine.call('notesInfo', { notes: [note.id] });
    const names = Object.keys(current.fields ?? {});
    const stored = (name: string) => names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;
    const fields = Object.entries(note.fields).map(([name, value]) => [stored(name), value]);
    return engine.call('updateNoteFields', { note: { ...note, fields: Object.fromEntries(fields) } });
  },
};

const oct: Quirks = {
  async answerCards({ answers }, engine) {
    const results = [];
    for (const answer of answers) {
      if (![1, 2, 3, 4].includes(answer.ease)) refuse('Invalid ease.');
      const [card] = await engine.call('cardsInfo', { cards: [answer.cardId] });
      if (card.queue < 0) refuse('This card cannot be answered outside the reviewer.');
      results.push(...(await engine.call('answerCards', { answers: [answer] })));
    }
    return results;
  },
  changeDeck: failingAfterValidCards('changeDeck'),
  forgetCards: failingAfterValidCards('forgetCards'),
  setDueDate: failingAfterValidCards('setDueDate'),
  async getDeckStats({ decks }, engine) {
    const stats: Params = {};
    for (const name of decks) {
      const id = await engine.call('createDeck', { deck: name });
      const counts = (await engine.call('getDeckStats', { decks: [name] }))[id];
      if (!counts) refuse('Deck counts unavailable.');
      const total = await engine.python(`result = col.decks.card_count(${id}, include_subdecks=True)`);
      stats[id] = { ...counts, name, total_in_deck: total };
    }
    return stats;
  },
  async modelFieldReposition(params, engine) {
    const names = await engine.call('modelFieldNames', { modelName: params.modelName });
    if (params.index >= names.length) refuse('Invalid field index.');
    return engine.call('modelFieldReposition', params);
  },
};

/** Where each release of the add-on differs from the bridge. */
export const quirks: Record<Addon, Quirks> = {
  old: { ...everyRelease, ...old },
  oct: { ...everyRelease, ...rewritten, ...oct },
  nov: { ...everyRelease, ...rewritten, ...latestRewrite },
};
