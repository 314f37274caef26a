import { sameStored } from '../../collection';
import type { Touch } from '../../journal';
import { fieldsIn } from './note-fields.kind';
import { wholeNotes } from './whole-notes.kind';

/** What a note is known to have been given. */
export interface NoteContent {
  /** By name, or in their order. */
  fields: Record<string, string> | string[];
  reviews: number;
}

/** A new note, for `Change.added`. Any other text or further review that it is then found with is the user's. */
export function addedNote(id: number, content?: NoteContent): Touch {
  const named = { kind: wholeNotes.name, key: id };
  if (!content) return named;
  const { fields, reviews } = content;
  return {
    ...named,
    asWritten(state) {
      const retyped = fieldsIn(state).flatMap(([name, found], i) => {
        const given = (Array.isArray(fields) ? fields[i] : fields[name]) ?? '';
        return sameStored(found, given) ? [] : [[`field ${name}`, given] as const];
      });
      return { ...state, ...Object.fromEntries(retyped), reviews: Math.min(Number(state.reviews), reviews) };
    },
  };
}
