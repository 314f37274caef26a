import { groupBy, partition } from 'es-toolkit';
import { allOf, type Anki, AnkiClient, fieldEntries, findAgain, noteIds, type NoteInfo } from '../../anki';
import { defineKind, keysOf, membersNamed, partsNamed, withStates } from '../../journal';
import type { DefinedKind, Parts, Step } from '../../journal';
import { decks } from '../decks';
import { addAgain, type DescribedNote, keepDescribed } from './deleted/described';
import { keepPackaged, type PackagedNote, restorePackaged } from './deleted/packaged';
import { withTodaysFields } from './note-fields.kind';

export type WholeNote = Parts & { 'note type': { id: number; name: string }; reviews: number };
export type Revival<Kept> = Step<number, WholeNote, Kept> & { target: WholeNote; kept: Kept };
type Kept = PackagedNote | DescribedNote;

// So many that setting each one's due date still fits in one request.
const CARDS_PER_PACKAGE = 2000;

/** A note that is added or deleted, with its cards. */
export const wholeNotes: DefinedKind<AnkiClient, number, WholeNote, Kept> = defineKind<
  AnkiClient,
  number,
  WholeNote,
  Kept
>({
  ...{ name: 'wholeNotes', noun: 'note', place: AnkiClient, stage: 'notes' },

  async read(anki, ids, backup) {
    // By a search, since desktop Anki is very slow to answer for an id that does not exist.
    const { notes, states } = await readWholeNotes(anki, noteIds(ids));
    if (backup) {
      let cards = 0;
      const loads = groupBy(notes, (note) => Math.floor((cards += note.cards.length) / CARDS_PER_PACKAGE));
      for (const some of Object.values(loads)) {
        if (!(await keepPackaged(anki, some, backup))) await keepDescribed(anki, some, backup);
      }
    }
    return ids.map((id) => states.get(id) ?? null);
  },

  align: (thing, current) =>
    withStates(thing, (state) => ({
      ...withTodaysFields(state, current),
      'note type': findAgain(state['note type'] ?? {}, [current['note type']]) ?? state['note type'],
    })),

  async restore(anki, steps, restoring) {
    const missing = steps.filter(({ current }) => !current);
    const [packaged, described] = partition(missing, ({ kept }) => kept?.file !== undefined);
    await restorePackaged(anki, packaged as Revival<PackagedNote>[], restoring);
    await addAgain(anki, described as Revival<DescribedNote>[], restoring, (id) =>
      restoring.added(wholeNotes.of([id])),
    );

    const surplus = steps.filter(({ target }) => !target);
    const going = keysOf(restoring.removing.filter(({ kind }) => kind === decks.name)) as number[];
    if (surplus.length > 0) await anki.call('discardNotes', { notes: keysOf(surplus), decks: going });
    if (surplus.some(({ current }) => current?.reviews))
      restoring.warn("The removed notes' reviews stay in Anki's review log, as after any deletion.");
  },
});

export async function readWholeNotes(
  anki: Anki,
  query: string,
): Promise<{ notes: NoteInfo[]; states: Map<number, WholeNote> }> {
  const [found, typeIds, studied] = await Promise.all([
    anki.call('notesInfo', { query }),
    anki.call('modelNamesAndIds'),
    anki.call('findCards', { query: allOf(query, 'prop:reps>0') }),
  ]);
  const notes = found.filter((note) => !!note);
  const log = studied.length > 0 ? await anki.call('getReviewsOfCards', { cards: studied }) : {};
  const stateOf = (note: NoteInfo): WholeNote => ({
    'note type': { id: typeIds[note.modelName] ?? 0, name: note.modelName },
    ...partsNamed('field', fieldEntries(note)),
    ...membersNamed('tag', note.tags),
    reviews: note.cards.flatMap((card) => log[card] ?? []).filter(({ ease }) => ease > 0).length,
  });
  return { notes, states: new Map(notes.map((note) => [note.noteId, stateOf(note)])) };
}
