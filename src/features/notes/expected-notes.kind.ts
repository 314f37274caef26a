import { createHash, randomUUID } from 'node:crypto';
import { countBy } from 'es-toolkit';
import { asStored, eachNote, fieldsOf, HOUR_MS, type NewNote } from '../../collection';
import { mapYielding } from '../../event-loop';
import { defineKind, type Named, type Parts, type Thing } from '../../journal';
import { wholeNotes } from './whole-notes.kind';

/** The ids that the notes will lie between, and a short hash of each. */
type Expected = { above: number; below: number; prints: string[] };

/**
 * Notes that are about to be added. A note has no id until Anki has it, and the server may be killed before
 * it hears. Only such a record still holds this, and its undo finds the notes by their time and text.
 */
export const notesOnTheWay = defineKind<string, Parts, Expected>({
  ...{ name: 'expectedNotes', stage: 'notes' },
  read: (_, keys) => Promise.resolve(keys.map(() => null)),
  restore: () => Promise.resolve(),

  async locate(collection, things) {
    const all = await collection.call('findNotes', { query: '' });
    const found: Thing[] = [];
    for (const { above, below, prints } of things.flatMap(({ kept }) => kept ?? [])) {
      const missing = countBy(prints, (print) => print);
      for await (const note of eachNote(
        collection,
        all.filter((id) => id > above && id < below),
      )) {
        const print = printOf(fieldsOf(note));
        if (!missing[print]) continue;
        missing[print]--;
        found.push({ kind: wholeNotes.name, key: note.noteId, before: null });
      }
    }
    return found;
  },
});

/** `recentIds` are those of the notes that were added lately. */
export async function expectedNotes(
  notes: NewNote[],
  recentIds: number[],
): Promise<(Named & { kept: Expected })[]> {
  // Ids are times, by a clock that may not be ours.
  const [earliest, below] = [Date.now() - HOUR_MS, Date.now() + HOUR_MS];
  const above = recentIds.reduce((last, id) => (id < below ? Math.max(last, id) : last), earliest);
  const prints = await mapYielding(notes, ({ fields }) => printOf(Object.values(fields)));
  return notesOnTheWay.of([randomUUID()]).map((named) => ({ ...named, kept: { above, below, prints } }));
}

function printOf(fields: string[]): string {
  return createHash('sha256')
    .update(JSON.stringify(fields.map(asStored).filter(Boolean).sort()))
    .digest('base64')
    .slice(0, 11);
}
