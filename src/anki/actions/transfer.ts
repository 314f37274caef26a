import { takes, write } from './action';
import type { NewNote } from './notes';
import { ignored, numbers } from './shapes';

export const transferActions = {
  /** Offered by the bridge alone. It checks nothing, and adds all or none. */
  addNotesInBulk: write(takes<{ notes: NewNote[] }>(), numbers, 'large'),
  /** Rows of the review log: id, card, usn, ease, ivl, lastIvl, factor, time, type. */
  insertReviews: write(takes<{ reviews: number[][] }>(), ignored),
};
