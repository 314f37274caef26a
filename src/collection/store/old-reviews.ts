import { LOG_TYPE } from '../actions/planning';
import type { ReviewRow } from '../apkg/rows';
import { loggedDifficulty, loggedInterval } from './schedule';

/** A review as formats 1 and 2 kept it, in the store and in the journal. */
export interface OldReview {
  /** Epoch milliseconds. */
  reviewed_at: number;
  rating: number;
  /** Where the card stood before this review. The rest is what the review led to. */
  phase: 'new' | 'learning' | 'review' | 'relearning';
  interval_seconds: number;
  difficulty: number | null;
}

/** Takes a card's reviews, oldest first. */
export function logOfOld(cid: number, reviews: OldReview[]): ReviewRow[] {
  const taken = new Set<number>();
  return reviews.map(({ reviewed_at, rating, phase, interval_seconds, difficulty }, at) => {
    let id = reviewed_at;
    while (taken.has(id)) id++;
    taken.add(id);
    // Only a first answer has no interval before it. srs-mcp may have given the earlier ones.
    const before = reviews[at - 1]?.interval_seconds || (phase === 'review' ? 86_400 : 60);
    return {
      id,
      cid,
      ease: rating,
      ivl: loggedInterval(interval_seconds),
      lastIvl: phase === 'new' ? 0 : loggedInterval(before),
      factor: loggedDifficulty(difficulty),
      time: 0,
      type: LOG_TYPE[phase === 'new' ? 'learning' : phase],
    };
  });
}
