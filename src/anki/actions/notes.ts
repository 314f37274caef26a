import { z } from 'zod';
import { read, takes, write } from './action';
import { fields, ignored, numbers, orMissing, strings } from './shapes';

const noteInfo = z.object({
  noteId: z.number(),
  modelName: z.string(),
  tags: strings,
  fields,
  cards: numbers,
  mod: z.number().optional(),
});
export type NoteInfo = z.output<typeof noteInfo>;

export interface NewNote {
  deckName: string;
  modelName: string;
  fields: Record<string, string>;
  tags?: string[];
  options?: {
    allowDuplicate?: boolean;
    duplicateScope?: string;
    duplicateScopeOptions?: { deckName?: string; checkChildren?: boolean; checkAllModels?: boolean };
  };
}

type Notes = { notes: number[] };

export const noteActions = {
  findNotes: read(takes<{ query: string }>(), numbers),
  notesInfo: read(takes<Notes | { query: string }>(), orMissing(noteInfo)),
  notesModTime: read(takes<Notes>(), orMissing(z.object({ noteId: z.number(), mod: z.number() }))),
  canAddNotes: read(takes<{ notes: NewNote[] }>(), z.array(z.boolean())),
  canAddNotesWithErrorDetail: read(
    takes<{ notes: NewNote[] }>(),
    z.array(z.object({ canAdd: z.boolean(), error: z.string().optional() })),
  ),
  addNote: write(takes<{ note: NewNote }>(), z.number()),
  updateNoteFields: write(takes<{ note: { id: number; fields: Record<string, string> } }>(), ignored),
  deleteNotes: write(takes<Notes>(), ignored),

  getTags: read(takes(), strings),
  addTags: write(takes<Notes & { tags: string }>(), ignored),
  removeTags: write(takes<Notes & { tags: string }>(), ignored),
  replaceTags: write(takes<Notes & { tag_to_replace: string; replace_with_tag: string }>(), ignored),
  clearUnusedTags: write(takes(), ignored, 'large'),
};
