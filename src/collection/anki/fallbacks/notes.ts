import { randomUUID } from 'node:crypto';
import { isEqual, uniq } from 'es-toolkit';
import { LostReplyError, messageOf } from '../../../errors';
import type { Addition, NewNote } from '../../actions/notes';
import { OtherComputerError } from '../../files';
import { isRefusal } from '../../refusal';
import type { Anki, Fallbacks } from '../actions/vocabulary';
import { importInOrder, packageOf } from './new-notes-package';
import { addInBatches, deleteWithDecks, notesPerDiscard } from './rewrite/notes';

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
  async addNewNotes(anki, request) {
    const { notes, inBulk, schedules } = request;
    const packaged = inBulk && notes.length >= PACKAGE_FROM && (await addAsPackage(anki, notes));
    if (packaged) return packaged.map((noteId) => ({ noteId }));
    const oneByOne = (some: NewNote[]): Promise<Addition[]> =>
      Promise.all(
        some.map((note) => anki.call('addNote', { note }).then((noteId) => ({ noteId }), notAdded)),
      );
    // Asking costs a request, which a short call should be spared.
    if (schedules || inBulk ? await anki.isRewrite() : anki.seemsRewrite)
      return addInBatches(anki, request, oneByOne);

    const some = inBulk ? notes.slice(0, NOTES_PER_REQUEST) : notes;
    const decks = inBulk ? uniq(some.map(({ deckName }) => deckName)) : [];
    // A deck that cannot be created shows in its notes' refusals.
    const creating = Promise.allSettled(decks.map((deck) => anki.call('createDeck', { deck })));
    return (await Promise.all([oneByOne(some), creating]))[0];
  },

  notesPerDiscard: async (anki, params) =>
    params.notes.length > NOTES_PER_REQUEST && (await anki.isRewrite())
      ? notesPerDiscard(anki, params)
      : null,

  async discardNotes(anki, params) {
    const goWithDecks = params.decks.length > 0 && (await anki.isRewrite());
    const notes = goWithDecks ? await deleteWithDecks(anki, params) : params.notes;
    if (notes.length > 0) await anki.call('deleteNotes', { notes });
  },
};

function notAdded(error: unknown): Addition {
  if (error instanceof LostReplyError) return {};
  return { error: isRefusal(error) ? error.text : messageOf(error) };
}

/** The ids of the notes, or undefined when they must go one by one. */
async function addAsPackage(anki: Anki, notes: NewNote[]): Promise<number[] | undefined> {
  const [{ deckName, modelName }] = notes as [NewNote];
  if (notes.some((note) => note.deckName !== deckName || note.modelName !== modelName)) return undefined;
  const [root, [model]] = await Promise.all([
    anki.call('findDeck', { name: deckName.split('::')[0] ?? deckName }),
    anki.call('findModelsByName', { modelNames: [modelName] }),
  ]);
  // In an existing tree the cards would jump the queue of new cards, and Anki before 26.09 would blank the
  // decks' descriptions. A template may send its cards to a deck of its own.
  if (root || !model || model.tmpls.some((template) => template.did)) return undefined;

  const prepared = await packageOf(anki, model, notes);
  try {
    return await importInOrder(anki, prepared);
  } catch (error) {
    // The rewrite imports nothing while a Browse, Add or Edit window is open.
    if (!(error instanceof OtherComputerError || isRefusal(error, 'editorOpen'))) throw error;
  } finally {
    prepared.close();
  }
}
