import { existsSync } from 'node:fs';
import { type Engine, type Handler, refuse } from './addon-actions';
import type { Params } from './types';

// Where the November 2026 releases of AnkiConnect differ, with their own error texts.

const MAX_MEDIA_BYTES = 64 * 1024 * 1024;
const METADATA = ['ivl', 'factor', 'reps', 'lapses', 'custom_data'];
const EDITOR_OPEN = 'Close the affected editor before this API write, even if its content is saved.';
const INTO_FILTERED = 'Filtered decks cannot be move destinations.';

const json = JSON.stringify;

const isFiltered = (engine: Engine, name: string): Promise<boolean> =>
  engine.python(`result = bool((col.decks.by_name(${json(name)}) or {}).get("dyn"))`);

const existing = (engine: Engine, cards: number[]): Promise<number[]> =>
  engine.python(`result = col.db.list("select id from cards where id in (${cards.join()})")`);

/** Each item is a write of its own, and so a step of Anki's undo. */
const itemByItem =
  (action: string, key: string): Handler =>
  async (params, engine, { countWrite }) => {
    const results = [];
    for (const id of params[key]) {
      countWrite();
      results.push(await engine.call(action, { ...params, [key]: [id] }));
    }
    return action === 'suspend' ? results.includes(true) : null;
  };

const unlessEditing =
  (action: string): Handler =>
  (params, engine, { windows }) =>
    windows.editing === params.modelName ? refuse(EDITOR_OPEN) : engine.call(action, params);

async function refuseFilteredHome(engine: Engine, { deckName }: Params) {
  if (await isFiltered(engine, deckName)) refuse('Cannot add a note to a filtered deck.');
}

async function setValues(engine: Engine, card: number, values: Params) {
  const { did, factor } = values;
  if ((await existing(engine, [card])).length === 0) refuse(`Card was not found: ${card}`);
  if (factor < 1300 || factor > 65_535) refuse('SM-2 ease must be between 1300 and 65535 permille.');
  if (did === undefined) {
    const [keys, newValues] = [Object.keys(values), Object.values(values)];
    return engine.call('setSpecificValueOfCard', { card, keys, newValues, warning_check: true });
  }
  const deck = await engine.python(`result = col.decks.get(${did}, default=False)`);
  if (!deck) refuse(`deck was not found: ${did}`);
  if (deck.dyn) refuse(INTO_FILTERED);
  await engine.python(`col.set_deck([${card}], ${did})`);
  return [true];
}

const answersByDay = (engine: Engine): Promise<[string, number][]> =>
  engine.python(`
hour = col.get_preferences().scheduling.rollover
result = col.db.all("""select date(id / 1000 - ?, 'unixepoch', 'localtime') as day, count() from revlog
    where ease > 0 group by day order by day desc""", hour * 3600)`);

export const latestRewrite: Record<string, Handler> = {
  async setSpecificValueOfCard({ card, keys, newValues }, engine, { countWrite }) {
    if (keys.some((key: string) => ![...METADATA, 'did', 'flags'].includes(key)))
      refuse('Use native scheduling commands for protected state.');
    if (keys.length > 1 && keys.some((key: string) => !METADATA.includes(key)))
      refuse('Separate deck/flag edits from metadata edits.');
    countWrite();
    const values = Object.fromEntries(keys.map((key: string, i: number) => [key, newValues[i]]));
    return setValues(engine, card, values).catch((error) => [[false, error.message]]);
  },
  async answerCards({ answers }, engine, { windows }) {
    const results = [];
    for (const answer of answers) {
      if (![1, 2, 3, 4].includes(answer.ease)) refuse('Invalid ease.');
      const [{ queue }] = await engine.call('cardsInfo', { cards: [answer.cardId] });
      if (queue < 0 || queue === 4 || answer.cardId === windows.reviewing) results.push(false);
      else results.push(...(await engine.call('answerCards', { answers: [answer] })));
    }
    return results;
  },
  async setDueDate({ cards, days }, engine) {
    if (!/^\d+(-\d+)?!?$/.test(days)) refuse(days);
    return engine.call('setDueDate', { cards: await existing(engine, cards), days });
  },
  suspend: itemByItem('suspend', 'cards'),
  unsuspend: itemByItem('unsuspend', 'cards'),

  async getDeckConfig({ deck }, engine) {
    if (await isFiltered(engine, deck))
      refuse("int() argument must be a string, a bytes-like object or a real number, not 'NoneType'");
    return engine.call('getDeckConfig', { deck });
  },
  async changeDeck({ cards, deck }, engine, { countWrite }) {
    if (await isFiltered(engine, deck)) refuse(INTO_FILTERED);
    const id = await engine.call('createDeck', { deck });
    for (const card of await existing(engine, cards)) {
      countWrite();
      await engine.python(`col.set_deck([${card}], ${id})`);
    }
    return null;
  },

  async addNote({ note }, engine, { countWrite }) {
    await refuseFilteredHome(engine, note);
    countWrite();
    return engine.call('addNote', { note });
  },
  async addNotes({ notes }, engine, { countWrite }) {
    for (const deckName of new Set(notes.map((note: Params) => note.deckName)))
      await refuseFilteredHome(engine, { deckName });
    countWrite();
    return engine.call('addNotes', { notes });
  },
  deleteNotes: itemByItem('deleteNotes', 'notes'),
  addTags: ({ notes, tags }, ...rest) =>
    itemByItem('addTags', 'notes')({ notes, tags: [tags].flat().join(' ') }, ...rest),
  replaceTags: itemByItem('replaceTags', 'notes'),

  createModel(params, engine) {
    const names: string[] = params.inOrderFields;
    for (const [i, name] of names.entries()) {
      const twin = names.slice(0, i).find((earlier) => earlier.toLowerCase() === name.toLowerCase());
      if (twin) refuse(`Duplicate field name: "${name}" is the same as "${twin}" in Anki.`);
    }
    return engine.call('createModel', params);
  },
  ...Object.fromEntries(
    ['Add', 'Remove', 'Rename', 'Reposition'].map((verb) => [
      `modelField${verb}`,
      unlessEditing(`modelField${verb}`),
    ]),
  ),

  async getReviewsOfCards({ cards }, engine) {
    const log = await engine.call('getReviewsOfCards', { cards: await existing(engine, cards) });
    return Object.fromEntries(cards.map((card: number) => [card, log[card] ?? []]));
  },
  getNumCardsReviewedByDay: (_params, engine) => answersByDay(engine),
  getNumCardsReviewedToday: (_params, engine) =>
    engine.python(
      'result = col.db.scalar("select count() from revlog where ease > 0 and id > ?", (col.sched.day_cutoff - 86400) * 1000)',
    ),
  async insertReviews({ reviews }, engine) {
    const cards: number[] = reviews.map(([, card]: number[]) => card);
    const known = await existing(engine, cards);
    const unknown = cards.find((card) => !known.includes(card));
    if (unknown)
      refuse(
        `Your database appears to be in an inconsistent state. Please use the Check Database action.\nNo such card: '${unknown}'`,
      );
    return engine
      .call('insertReviews', { reviews })
      .catch((error) =>
        refuse(error.message.includes('UNIQUE') ? 'Review ID already exists.' : error.message),
      );
  },

  storeMediaFile: (params, engine) =>
    Buffer.byteLength(params.data ?? '', 'base64') > MAX_MEDIA_BYTES
      ? refuse('The media file is too large.')
      : engine.call('storeMediaFile', params),
  importPackage({ path }, engine, { windows, countWrite }) {
    if (windows.hasEditor) refuse(EDITOR_OPEN);
    if (!existsSync(path)) refuse(`[Errno 2] No such file or directory: '${path}'`);
    countWrite();
    return engine.call('importPackage', { path });
  },
  async sync(_params, _engine, { windows }) {
    if (windows.hasEditor) refuse('Close editors before changing collection lifecycle.');
    if (!windows.needsOneWaySync) return windows.sync?.() ?? refuse('sync: auth not configured');
    await windows.startSync();
    return null;
  },

  // Alone, these two answer before Anki has tried, and so cannot fail.
  guiAddCards({ note }, _engine, { windows, inMulti }) {
    if (windows.draft && inMulti) refuse('Existing Add draft has unsaved content.');
    windows.draft ??= note;
    return 0;
  },
  async guiUndo(_params, engine, { windows, inMulti }) {
    if (windows.hasEditor) refuse(EDITOR_OPEN);
    const isUndone = await engine.python('result = bool(col.undo_status().undo and col.undo())');
    return isUndone || !inMulti || refuse('Nothing to undo.');
  },
};

/** The add-on checks values against schemas before an action runs. */
export function checkNovemberParams(action: string, params: Params) {
  const ids = [params.cards, params.notes, params.card, params.note?.id, params.modelIds].flat();
  if (ids.some((id) => typeof id === 'number' && id <= 0))
    refuse('Expected a positive signed 64-bit decimal ID.');

  const fields = [params.note, params.notes].flat().flatMap((note) => Object.values(note?.fields ?? {}));
  const isInvalid =
    [params.deck, params.replace_with_tag, params.pattern].includes('') ||
    [params.filename, params.pattern].some((name) => name?.includes('/')) ||
    params.startID < 0 ||
    fields.some((value) => typeof value !== 'string');
  if (isInvalid) refuse(`${json({ action, params })} is not valid under any of the given schemas`);
}
