import { z } from 'zod';
import { takes, write } from './action';
import type { NewNote } from './notes';
import { ignored } from './shapes';

export const transferActions = {
  /** Offered by the bridge alone. It gives each note's id, or Anki's refusal. */
  addNotesInBulk: write(takes<{ notes: NewNote[] }>(), z.array(z.union([z.number(), z.string()])), 'large'),
  /** Rows of the review log: id, card, usn, ease, ivl, lastIvl, factor, time, type. */
  insertReviews: write(takes<{ reviews: number[][] }>(), ignored),
};
