import { sumBy } from 'es-toolkit';
import { count, type Pace, type Plan, unchanged } from '../../../toolkit';
import type { CardStore } from '../card-store';
import { writeWeights } from '../weights';
import { countScored, readHistories } from './histories';
import type { Score } from './score';
import { storeWeights } from './weights.kind';

const MIN_SCORED_REVIEWS = 100;

/** The store as optimize_fsrs reports it: one preset that all its decks share. */
interface Optimized {
  fsrsEnabled: true;
  presets: {
    name: string;
    decks: string[];
    reviews: number;
    status: 'saved' | 'can_improve' | 'already_optimal' | 'too_few_reviews';
    before: Score | null;
    after: Score | null;
    params?: number[];
  }[];
  message?: string;
}

/** Fits FSRS to the store's reviews. With `apply`, parameters that fit better than those in use are kept. */
export async function planOptimizing(store: CardStore, apply: boolean, pace: Pace): Promise<Plan<Optimized>> {
  const histories = await store.read(readHistories);
  const reviews = sumBy(histories, countScored);
  const { decks } = await store.stats(undefined, new Date());
  const result = (fit: Omit<Optimized['presets'][0], 'name' | 'decks' | 'reviews'>): Optimized => ({
    fsrsEnabled: true,
    presets: [{ name: 'The built-in store', decks, reviews, ...fit }],
  });
  const tooFew = (needed: string): Plan<Optimized> =>
    unchanged({
      ...result({ status: 'too_few_reviews', before: null, after: null }),
      message:
        `The store has ${count(reviews, 'review')} to learn from, and fitting needs ${needed}. A review counts if it ` +
        "came a day or more after the one before, and its card's log is whole. The parameters are unchanged.",
    });
  if (reviews < MIN_SCORED_REVIEWS) return tooFew(`at least ${MIN_SCORED_REVIEWS}`);

  pace.progress(0, 1, 'Fitting FSRS');
  const { fitApart } = await import('./fit-apart');
  const fit = await fitApart({ histories, weights: await store.weights() }, pace.signal);
  const { weights: params, before, after } = fit;
  if (!params) return tooFew('more, from more cards');
  if (!(after.logLoss < before.logLoss))
    return unchanged(result({ status: 'already_optimal', before, after }));

  const preview = result({ status: 'can_improve', before, after, params });
  if (!apply) return unchanged(preview);
  return {
    summary: 'Optimized FSRS for the store',
    touches: storeWeights.of(['store']),
    preview,
    async apply() {
      await store.write((db) => writeWeights(db, params));
      return result({ status: 'saved', before, after, params });
    },
  };
}
