import { z } from 'zod';
import { ADDS, LARGE, read, takes, write } from './action';
import type { CardValues } from './scheduling';
import { fields, ignored, numbers, orMissing, strings } from './shapes';

const noteInfo = z.object({
  noteId: z.number(),
  modelName: z.string(),
  tags: strings,
  fields,
  cards: numbers,
  mod: z.number(),
});
export type NoteInfo = z.output<typeof noteInfo>;

export interface NewNote {
  deckName: string;
  modelName: string;
  fields: Record<string, string>;
  tags?: string[];
  /** The ids that its cards had elsewhere, by template or gap. The store keeps those that are free. */
  cardIds?: Record<number, number>;
  options?: {
    allowDuplicate?: boolean;
    duplicateScope?: string;
    duplicateScopeOptions?: { deckName?: string; checkChildren?: boolean; checkAllModels?: boolean };
  };
}

/** The most notes that one call of `addNewNotes` takes up, unless a fallback can do better. */
export const NOTES_PER_STEP = 2000;

/** What became of a note: its id, or Anki's refusal. With neither, the reply was lost. */
const addition = z.object({
  noteId: z.number().optional(),
  /** Only the store gives them. */
  cards: z.array(z.number()).optional(),
  error: z.string().optional(),
});
export type Addition = z.output<typeof addition>;

interface NewNotes {
  notes: NewNote[];
  /** The caller has checked them. Missing decks are created, and only the first so many notes may be taken up. */
  inBulk?: boolean;
  /** What `setSchedules` is about to give each note's first card, with today as day 0. Some links need it now. */
  schedules?: (CardValues | undefined)[];
}

type Notes = { notes: number[] };

export const noteActions = {
  findNotes: read(takes<{ query: string }>(), numbers),
  notesInfo: read(takes<Notes | { query: string }>(), orMissing(noteInfo)),

  canAddNotesWithErrorDetail: read(
    takes<{ notes: NewNote[] }>(),
    z.array(z.object({ canAdd: z.boolean(), error: z.string().optional() })),
  ),
  addNewNotes: write(takes<NewNotes>(), z.array(addition), {
    ...LARGE,
    ...ADDS,
    sent: ({ notes, inBulk }) => ({ notes: notes.slice(0, NOTES_PER_STEP), inBulk }),
  }),
  /** Those that were deleted, synced and brought back, where the link can tell. */
  deletedBefore: read(takes<Notes>(), numbers),
  deleteNotes: write(takes<Notes>(), ignored, LARGE),
  /** As `deleteNotes`. Any of these decks that holds nothing else may go with them. */
  discardNotes: write(takes<Notes & { decks: number[] }>(), ignored),
  /** How many of the notes are best discarded in one call. Null where it hardly matters. */
  notesPerDiscard: read(takes<Notes & { decks: number[] }>(), z.number().nullable()),

  getTags: read(takes(), strings),
  addTags: write(takes<Notes & { tags: string }>(), ignored),
  removeTags: write(takes<Notes & { tags: string }>(), ignored),
  replaceTags: write(takes<Notes & { tag_to_replace: string; replace_with_tag: string }>(), ignored),
  clearUnusedTags: write(takes(), ignored, LARGE),
};
