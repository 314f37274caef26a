import { difference, partition, uniq } from 'es-toolkit';
import { LostReplyError } from '../../../../errors';
import type { Addition, NewNote } from '../../../actions/notes';
import { allDecks, subtree } from '../../../decks';
import { isRefusal } from '../../../refusal';
import { inDecks, noteIds } from '../../../search';
import type { Anki, AnkiParams } from '../../actions/vocabulary';
import { addWithSchedules } from './packages';

// The rewrite makes most writes item by item, and each takes 20 to 170 ms. These make few.

/** Its check for duplicates grows with the square of a batch, and deleting so many takes ten seconds. */
const NOTES_PER_BATCH = 500;

type OneByOne = (notes: NewNote[]) => Promise<Addition[]>;

export async function addInBatches(
  anki: Anki,
  { notes, inBulk, schedules = [] }: AnkiParams<'addNewNotes'>,
  oneByOne: OneByOne,
): Promise<Addition[]> {
  const some = inBulk ? notes.slice(0, NOTES_PER_BATCH) : notes;
  const [studied, fresh] = partition(some, (note) => !!schedules[some.indexOf(note)]);
  // First, so that nothing has been added if Anki will not import.
  const ids =
    studied.length > 0
      ? await addWithSchedules(
          anki,
          studied,
          schedules.filter((each) => !!each),
        )
      : [];
  const decks = inBulk ? uniq(fresh.map(({ deckName }) => deckName)) : [];
  const creating = Promise.allSettled(decks.map((deck) => anki.call('createDeck', { deck })));
  const [additions] = await Promise.all([addTogether(anki, fresh, oneByOne), creating]);
  const imported = ids.length === studied.length ? ids : [];
  return some.map((note) => additions[fresh.indexOf(note)] ?? { noteId: imported[studied.indexOf(note)] });
}

/** One refusal discards a whole batch. The notes that Anki says it would take then go together again. */
async function addTogether(anki: Anki, notes: NewNote[], oneByOne: OneByOne): Promise<Addition[]> {
  if (notes.length < 2) return oneByOne(notes);
  try {
    return (await anki.call('addNotes', { notes })).map((noteId) => ({ noteId }));
  } catch (error) {
    if (error instanceof LostReplyError) return notes.map(() => ({}));
    if (!isRefusal(error)) throw error;
  }
  const verdicts = await anki.call('canAddNotesWithErrorDetail', { notes });
  const welcome = notes.filter((_, i) => verdicts[i]?.canAdd);
  if (welcome.length === notes.length) return oneByOne(notes);
  const additions = await addTogether(anki, welcome, oneByOne);
  return notes.map((note, i) => additions[welcome.indexOf(note)] ?? { error: verdicts[i]?.error });
}

/** Deleting a deck is one write however many notes it holds. Gives the notes that are left. */
export function deleteWithDecks(anki: Anki, params: AnkiParams<'discardNotes'>): Promise<number[]> {
  return anki.lookAndWrite(
    () => goingWhole(anki, params),
    async ({ decks }) => {
      if (decks.length === 0) return params.notes;
      await anki.call('deleteDecks', { decks, cardsToo: true });
      return anki.call('findNotes', { query: noteIds(params.notes) });
    },
  );
}

/** No limit if nearly all go with their decks, which they can only do together. */
export async function notesPerDiscard(anki: Anki, params: AnkiParams<'discardNotes'>): Promise<number> {
  const { notes } = await goingWhole(anki, params);
  return params.notes.length - notes.length <= NOTES_PER_BATCH ? Number.MAX_SAFE_INTEGER : NOTES_PER_BATCH;
}

/** Those of the decks that hold no other deck and no other note, and the notes in them. */
async function goingWhole(
  anki: Anki,
  { notes, decks }: AnkiParams<'discardNotes'>,
): Promise<{ decks: string[]; notes: number[] }> {
  const all = await allDecks(anki);
  const trees = all
    .map((deck) => subtree(deck, all))
    .filter((tree) => tree.every(({ id }) => decks.includes(id)));
  const contents = await Promise.all(
    trees.map(async (tree) => ({ tree, held: await anki.call('findNotes', { query: inDecks(tree) }) })),
  );
  const going = contents.filter(({ held }) => difference(held, notes).length === 0);
  return {
    decks: uniq(going.flatMap(({ tree }) => tree.map(({ name }) => name))),
    notes: uniq(going.flatMap(({ held }) => held)),
  };
}
