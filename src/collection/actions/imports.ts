import { z } from 'zod';
import { LONG, read, takes, write } from './action';

const overlap = z.object({
  /** For each guid, the note that has it. */
  notes: z.array(z.number().nullable()),
  /** The decks' descriptions, from a link whose import may copy a blank one over them. */
  descriptions: z
    .array(z.object({ deck: z.string(), text: z.string(), isMarkdown: z.boolean() }))
    .default([]),
});
export type Overlap = z.output<typeof overlap>;

/** These cards' rows in the review log, up to a time in Unix milliseconds. */
interface CopiedReviews {
  cards: number[];
  until: number;
}

export const importActions = {
  /** What an import of notes with these guids would meet in the collection. Null where Anki cannot show it. */
  packageOverlap: read(takes<{ guids: string[] }>(), overlap.nullable(), LONG),
  /** Null where the link could not remove them. */
  hasReviews: read(takes<CopiedReviews>(), z.boolean().nullable()),
  /** Removes those of cards that are gone. Gives how many had to stay, since sync cannot delete a row. */
  removeStrayReviews: write(takes<CopiedReviews>(), z.number()),
};
