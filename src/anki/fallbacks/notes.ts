import { randomUUID } from 'node:crypto';
import { isEqual, uniq } from 'es-toolkit';
import { cardOrdinals } from '../../content/template';
import { LostReplyError, messageOf } from '../../errors';
import type { Addition, NewNote } from '../actions/notes';
import type { Anki, Fallbacks } from '../actions/vocabulary';
import { isAnkiError } from '../client/anki-error';
import { HOUR_MS } from '../days';
import { importPackage, OtherComputerError } from '../files';
import { fromModel } from '../note-type';

// AnkiConnect redraws Anki's window for each note, which takes up to 16 ms.
const NOTES_PER_REQUEST = 100;
const PACKAGE_FROM = 1000;

export const noteFallbacks: Fallbacks = {
  /** A blank back is written as a marker, which is then replaced with nothing. */
  async restoreTemplates(anki, { name, templates: wanted }) {
    const marker = randomUUID();
    const templates = Object.fromEntries(
      Object.entries(wanted).map(([card, { Front, Back }]) => [card, { Front, Back: Back || marker }]),
    );
    await Promise.all([
      anki.call('updateModelTemplates', { model: { name, templates } }),
      !isEqual(templates, wanted) &&
        anki.call('findAndReplaceInModels', { modelName: name, findText: marker, replaceText: '' }),
    ]);
  },

  /** Note by note, in one request. AnkiConnect's own `addNotes` would discard them all for one refusal. */
  async addNewNotes(anki, { notes, inBulk }) {
    const packaged = inBulk && notes.length >= PACKAGE_FROM && (await addAsPackage(anki, notes));
    if (packaged) return packaged.map((noteId) => ({ noteId }));

    const some = inBulk ? notes.slice(0, NOTES_PER_REQUEST) : notes;
    const decks = inBulk ? uniq(some.map(({ deckName }) => deckName)) : [];
    // A deck that cannot be created shows in its notes' refusals.
    const creating = Promise.allSettled(decks.map((deck) => anki.call('createDeck', { deck })));
    const adding = some.map((note) =>
      anki.call('addNote', { note }).then((noteId) => ({ noteId }), notAdded),
    );
    return (await Promise.all([Promise.all(adding), creating]))[0];
  },
};

function notAdded(error: unknown): Addition {
  if (error instanceof LostReplyError) return {};
  return { error: isAnkiError(error) ? error.text : messageOf(error) };
}

/** The ids of the notes, or undefined when they must go one by one. */
async function addAsPackage(anki: Anki, notes: NewNote[]): Promise<number[] | undefined> {
  const [{ deckName, modelName }] = notes as [NewNote];
  if (notes.some((note) => note.deckName !== deckName || note.modelName !== modelName)) return undefined;
  const [root, [model], ...recent] = await Promise.all([
    anki.call('findDeck', { name: deckName.split('::')[0] ?? deckName }),
    anki.call('findModelsByName', { modelNames: [modelName] }),
    anki.call('findNotes', { query: 'added:1' }),
    anki.call('findCards', { query: 'added:1' }),
  ]);
  // In an existing tree the cards would jump the queue of new cards, and Anki before 26.09 would blank the
  // decks' descriptions. A template may send its cards to a deck of its own.
  if (root || !model || model.tmpls.some((template) => template.did)) return undefined;

  // Ids are times, and run a little ahead after many adds. Anki would move a taken one out of order.
  const now = Date.now();
  const firstId =
    recent.flat().reduce((last, id) => (id < now + HOUR_MS ? Math.max(last, id) : last), now) + 1;
  const type = fromModel(model);
  const packaged = notes.map(({ fields, tags = [] }) => ({
    fields: type.fields.map((name) => fields[name] ?? ''),
    tags,
    ordinals: cardOrdinals(type, fields),
  }));
  const { newPackage } = await import('../apkg/new-package');
  const prepared = await newPackage(model, deckName, packaged, firstId);
  try {
    return (await importPackage(anki, prepared)).sort((a, b) => a - b);
  } catch (error) {
    if (!(error instanceof OtherComputerError)) throw error;
  } finally {
    prepared.close();
  }
}
