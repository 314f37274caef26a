import { z } from 'zod';
import { read, takes } from './action';

/** A row of the review log. `id` is its time in milliseconds, and `ease` is 0 when it is no answer. */
const review = z.object({
  id: z.number(),
  ease: z.number(),
  ivl: z.number(),
  lastIvl: z.number(),
  factor: z.number(),
  time: z.number(),
  type: z.number(),
});
export type Review = z.output<typeof review>;

const n = z.number();
const reviewRow = z
  .tuple([n, n, n, n, n, n, n, n, n])
  .transform(([id, , , ease, ivl, lastIvl, factor, time, type]): Review => {
    return { id, ease, ivl, lastIvl, factor, time, type };
  });

export const reviewActions = {
  /** Only the cards now in exactly that deck. It creates a deck that it does not find. */
  cardReviews: read(takes<{ deck: string; startID: number }>(), z.array(reviewRow), 'large'),
  /** Offered by the bridge alone. Without a search it has the rows of deleted cards too. */
  reviewLog: read(takes<{ startID: number; query?: string }>(), z.array(reviewRow), 'large'),
  getReviewsOfCards: read(takes<{ cards: number[] }>(), z.record(z.string(), z.array(review))),
  getNumCardsReviewedByDay: read(takes(), z.array(z.tuple([z.string(), n])), 'large'),
};
