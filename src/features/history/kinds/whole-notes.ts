import type { NoteInfo } from '../../../anki/actions/notes';
import type { AnkiClient } from '../../../anki/client/anki-client';
import { allOf, noteIds } from '../../../anki/search';
import { keepExactly, restoreExactly, type PackagedNote } from '../exact-notes';
import { keysOf } from '../lists';
import { type NotePackages, packageLoads } from '../note-packages';
import { addAgain, type DescribedNote, keepDescription } from '../re-added-notes';
import type { Kind, Parts, Step } from '../things';
import { contentOf } from './notes';

export type WholeNote = Parts & { 'note type': string; reviews: number };
export type Revival<Kept> = Step<number, WholeNote, Kept> & { target: WholeNote; kept: Kept };

/** A note that is added or deleted, with its cards. */
export function wholeNotes(
  anki: AnkiClient,
  packages: NotePackages,
): Kind<number, WholeNote, PackagedNote | DescribedNote> {
  return {
    noun: 'note',

    async read(ids, backup) {
      // Desktop Anki is very slow to answer for a note that does not exist, so only the others are asked for.
      const [existing, studied] = await Promise.all([
        anki.call('findNotes', { query: noteIds(ids) }),
        anki.call('findCards', { query: allOf(noteIds(ids), 'prop:reps>0') }),
      ]);
      if (existing.length === 0) return ids.map(() => null);
      const [notes, log] = await Promise.all([
        anki.call('notesInfo', { notes: existing }),
        anki.call('getReviewsOfCards', { cards: studied }),
      ]);
      const answers = ({ cards }: NoteInfo): number =>
        cards.flatMap((card) => log[card] ?? []).filter(({ ease }) => ease > 0).length;

      if (backup) {
        for (const some of packageLoads(notes)) {
          const exported = await packages.export(some, await backup.folder());
          await (exported ? keepExactly(anki, exported, backup) : keepDescription(anki, some, backup));
        }
      }
      const states = new Map(notes.map((note) => [note?.noteId, note && wholeNote(note, answers(note))]));
      return ids.map((id) => states.get(id) ?? null);
    },

    async restore(steps, restoring) {
      const missing = steps.filter(({ current }) => !current);
      const packaged = missing.filter((step): step is Revival<PackagedNote> => step.kept?.file !== undefined);
      const described = missing.filter(
        (step): step is Revival<DescribedNote> => step.kept?.file === undefined,
      );
      await restoreExactly(anki, packages, packaged, restoring);
      await addAgain(anki, described, restoring);

      const surplus = steps.filter(({ target }) => !target);
      if (surplus.length > 0) await anki.call('deleteNotes', { notes: keysOf(surplus) });
      if (surplus.some(({ current }) => current?.reviews))
        restoring.warn("The removed notes' reviews stay in Anki's review log, as after any deletion.");
    },
  };
}

export function wholeNote(note: NoteInfo, reviews: number): WholeNote {
  return { 'note type': note.modelName, ...contentOf(note), reviews };
}
