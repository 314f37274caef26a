import { z } from 'zod';
import { LARGE, read, takes, write } from '../../actions/action';
import type { NewNote } from '../../actions/notes';
import { fields, ignored, labels, numbers } from '../../actions/shapes';

const currentCard = z.object({
  cardId: z.number(),
  question: z.string(),
  answer: z.string(),
  deckName: z.string(),
  modelName: z.string(),
  buttons: numbers,
  nextReviews: labels.default([]),
  fields: fields.default({}),
  fieldOrder: z.number().default(0),
});

type Browse = { query: string; reorderCards?: { order: string; columnId: string } };

export const guiActions = {
  guiBrowse: write(takes<Browse>(), numbers, LARGE),
  guiSelectCard: write(takes<{ card: number }>(), z.boolean()),
  guiSelectedNotes: read(takes(), numbers),
  guiAddCards: write(takes<{ note: NewNote }>(), ignored, LARGE),
  guiEditNote: write(takes<{ note: number }>(), ignored, LARGE),
  guiDeckOverview: write(takes<{ name: string }>(), z.boolean()),
  guiDeckBrowser: write(takes(), ignored),
  guiCurrentCard: read(takes(), currentCard.nullable()),
  guiShowQuestion: write(takes(), z.boolean()),
  guiShowAnswer: write(takes(), z.boolean()),
  guiUndo: write(takes(), z.boolean()),
  /** Presses Undo, and says what came of it. */
  undoStep: write(takes(), z.object({ undone: z.boolean(), message: z.string().optional() })),
};
