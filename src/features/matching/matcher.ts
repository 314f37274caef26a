import type { Match } from '../../content/similarity-index';
import type { Pace } from '../../toolkit';

/** From the best state to the worst. */
export const STANDINGS = ['known', 'fading', 'new', 'suspended'] as const;
export type Standing = (typeof STANDINGS)[number];

/** A place whose notes can be held against texts. */
export interface Matcher {
  /** The best few notes for each text, with their scores from `coverage`. */
  match(
    texts: string[],
    query: string | undefined,
    pace: Pace,
  ): Promise<{ matches: Match[][]; message?: string }>;
  /** A note that is gone is left out. */
  standings(ids: number[]): Promise<Map<number, Standing>>;
}
