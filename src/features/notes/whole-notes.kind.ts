import { groupBy, partition, sumBy } from 'es-toolkit';
import {
  allOf,
  Collection,
  eachNote,
  fieldEntries,
  findAgain,
  noteIds,
  type NoteInfo,
} from '../../collection';
import {
  type DefinedKind,
  defineKind,
  edits,
  keysOf,
  membersNamed,
  type Named,
  type Parts,
  partsNamed,
  type Reversal,
  withStates,
} from '../../journal';
import { quoteAll } from '../../toolkit';
import { decks } from '../decks';
import { noteTags } from '../tags';
import { copiedReviews } from './copied-reviews.kind';
import { addAgain, type DescribedNote } from './deleted/described';
import { keepPackaged, type PackagedNote, restorePackaged } from './deleted/packaged';
import { noteFields, withTodaysFields } from './note-fields.kind';

export type WholeNote = Parts & {
  'note type': { id: number; name: string };
  reviews: number;
  'scheduled cards'?: number;
};
export type Revival<Kept> = Reversal<number, WholeNote, Kept> & { target: WholeNote; kept: Kept };
type Kept = PackagedNote | DescribedNote;

// So many that setting each one's due date still fits in one request.
const CARDS_PER_PACKAGE = 2000;

const idsOfKind = (name: string, things: Named[]): number[] =>
  keysOf(things.filter(({ kind }) => kind === name)) as number[];

/** A note that is added or deleted, with its cards. */
export const wholeNotes: DefinedKind<number, WholeNote, Kept> = defineKind<number, WholeNote, Kept>({
  ...{ name: 'wholeNotes', noun: 'note', stage: 'notes' },

  async read(collection, ids, backup) {
    // Desktop Anki is very slow to answer for an id that does not exist.
    const [existing, cards] = await Promise.all([
      collection.call('findNotes', { query: noteIds(ids) }),
      collection.call('findCards', { query: noteIds(ids) }),
    ]);
    if (existing.length === 0) return ids.map(() => null);
    const [notes, typeIds, counts, scheduled] = await Promise.all([
      allNotes(collection, existing),
      collection.call('modelNamesAndIds'),
      // Of every card, since a reset can clear a card's own count of its reviews.
      collection.call('timesAnswered', { cards }),
      collection.call('findCards', { query: allOf(noteIds(ids), '-is:new') }).then((found) => new Set(found)),
    ]);
    const answers = new Map(cards.map((card, i) => [card, counts[i] ?? 0]));
    const states = new Map(notes.map((note) => [note.noteId, stateOf(note, typeIds, answers, scheduled)]));
    if (backup) {
      let total = 0;
      const loads = groupBy(notes, (note) => Math.ceil((total += note.cards.length) / CARDS_PER_PACKAGE));
      for (const some of Object.values(loads)) await keepPackaged(collection, some, backup);
    }
    return ids.map((id) => states.get(id) ?? null);
  },

  align: (thing, current) =>
    withStates(thing, (state) => ({
      ...withTodaysFields(state, current),
      // Format 1 did not count them.
      'scheduled cards': state['scheduled cards'] ?? current['scheduled cards'],
      'note type': findAgain(state['note type'] ?? {}, [current['note type']]) ?? state['note type'],
    })),

  stepSize: (collection, removing) =>
    collection.call('notesPerDiscard', {
      notes: idsOfKind('wholeNotes', removing),
      decks: idsOfKind(decks.name, removing),
    }),

  async restore(collection, steps, restoring) {
    const missing = steps.filter(({ current }) => !current);
    const [packaged, described] = partition(missing, ({ kept }) => kept?.file !== undefined);
    await restorePackaged(collection, packaged as Revival<PackagedNote>[], restoring);
    await addAgain(collection, described as Revival<DescribedNote>[], restoring, (id) =>
      restoring.added(wholeNotes.of([id])),
    );

    // A note that exists again with other text or tags, under force.
    if (edits(steps).length > 0)
      for (const kind of [noteFields, noteTags])
        await kind.restore(collection, edits(steps).map(withoutBackup), restoring);

    const surplus = steps.filter(({ target }) => !target);
    const warning = surplus.length > 0 && (await secondDeletionWarning(collection, keysOf(surplus)));
    if (warning) restoring.warn(warning);
    const going = idsOfKind(decks.name, restoring.removing);
    if (surplus.length > 0) await collection.call('discardNotes', { notes: keysOf(surplus), decks: going });
    // Without force, no card has been studied since its reviews were copied.
    const logGoesToo = !restoring.force && restoring.removing.some(({ kind }) => kind === copiedReviews.name);
    if (!logGoesToo && surplus.some(({ current }) => current?.reviews))
      restoring.warn("The removed notes' reviews stay in the review log, as after any deletion.");
  },
});

const withoutBackup = (step: Reversal<number, Parts>): Reversal<number, Parts, never> => ({
  ...step,
  kept: undefined,
});

async function allNotes(collection: Collection, ids: number[]): Promise<NoteInfo[]> {
  const notes: NoteInfo[] = [];
  for await (const note of eachNote(collection, ids)) notes.push(note);
  return notes;
}

export async function secondDeletionWarning(
  collection: Collection,
  notes: number[],
): Promise<string | undefined> {
  const again = await collection.call('deletedBefore', { notes });
  if (again.length === 0) return undefined;
  return `Note ${quoteAll(again)} had been deleted and brought back. Anki's sync cannot pass on a second deletion, and will ask for a one-way sync. Suspending avoids that.`;
}

/** The states of notes that are being added in the same request, and so have no history. */
export async function readNewNotes(collection: Collection, query: string): Promise<Map<number, WholeNote>> {
  const [notes, typeIds] = await Promise.all([
    collection.call('notesInfo', { query }),
    collection.call('modelNamesAndIds'),
  ]);
  return new Map(
    notes.filter((note) => !!note).map((note) => [note.noteId, stateOf(note, typeIds, new Map(), new Set())]),
  );
}

function stateOf(
  note: NoteInfo,
  typeIds: Record<string, number>,
  answers: Map<number, number>,
  scheduled: Set<number>,
): WholeNote {
  return {
    'note type': { id: typeIds[note.modelName] ?? 0, name: note.modelName },
    ...partsNamed('field', fieldEntries(note)),
    ...membersNamed('tag', note.tags),
    reviews: sumBy(note.cards, (card) => answers.get(card) ?? 0),
    'scheduled cards': note.cards.filter((card) => scheduled.has(card)).length,
  };
}
