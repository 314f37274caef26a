import { z } from 'zod';
import { LONG, read, takes } from './action';

const overlap = z.object({
  /** For each guid, the note that has it. */
  notes: z.array(z.number().nullable()),
  /** The decks' descriptions, from a link whose import may copy a blank one over them. */
  descriptions: z
    .array(z.object({ deck: z.string(), text: z.string(), isMarkdown: z.boolean() }))
    .default([]),
});
export type Overlap = z.output<typeof overlap>;

export const importActions = {
  /** What an import of notes with these guids would meet in the collection. Null where Anki cannot show it. */
  packageOverlap: read(takes<{ guids: string[] }>(), overlap.nullable(), LONG),
};
