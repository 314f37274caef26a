import type { Review as AnkiReview } from '../../anki';
import type { Grade, Phase, Review } from '../store';

export interface History {
  reps: number;
  reviews: Review[];
}

/** A row of Anki's review log as `insertReviews` takes it. */
export type LogRow = [
  id: number,
  cid: number,
  usn: number,
  ease: number,
  ivl: number,
  lastIvl: number,
  factor: number,
  time: number,
  type: number,
];

const DAY_SECONDS = 86_400;
const LOG_TYPES: Record<Phase, number> = { new: 0, learning: 0, review: 1, relearning: 2 };
const PHASES: Phase[] = ['learning', 'review', 'relearning', 'review'];
const FILTERED = 3;
const UNSYNCED = -1;

/** Where a card's twin on the other side stands. Only one that is `behind` loses nothing by being replaced. */
export function standingOf(twin: History, source: History): 'behind' | 'ahead' | 'apart' {
  if (missingFrom(source.reviews, twin.reviews).length === 0 && twin.reps <= source.reps) return 'behind';
  return missingFrom(twin.reviews, source.reviews).length === 0 ? 'ahead' : 'apart';
}

/** Those of `wanted` that `present` lacks. Compared to the second, since Anki's log may shift the milliseconds. */
export function missingFrom(present: Review[], wanted: Review[]): Review[] {
  const keyOf = (review: Review): string => `${Math.floor(review.reviewed_at / 1000)} ${review.rating}`;
  const unmatched = present.map(keyOf);
  return wanted.filter((review) => {
    const at = unmatched.indexOf(keyOf(review));
    if (at >= 0) unmatched.splice(at, 1);
    return at === -1;
  });
}

/** The answers in a card's log. Reschedules and previews are none. */
export function fromAnkiLog(log: AnkiReview[] = []): Review[] {
  return log
    .filter(({ ease, type, factor }) => ease > 0 && !(type === FILTERED && factor === 0))
    .sort((a, b) => a.id - b.id)
    .map(({ id, ease, type, ivl }, index) => ({
      reviewed_at: id,
      rating: Math.min(ease, 4) as Grade,
      phase: index === 0 && type === 0 ? 'new' : (PHASES[type] ?? 'review'),
      interval_seconds: ivl < 0 ? -ivl : ivl * DAY_SECONDS,
      stability: null,
      difficulty: null,
    }));
}

/** Log rows for the reviews that Anki lacks. A row's time is its id, so `shift` moves each within its second. */
export function toAnkiLog(cardId: number, reviews: Review[], present: Review[], shift: number): LogRow[] {
  const missing = new Set(missingFrom(present, reviews));
  return reviews.flatMap((review, index): LogRow[] => {
    if (!missing.has(review)) return [];
    const { reviewed_at: time, rating, difficulty, phase } = review;
    const id = time - (time % 1000) + ((time + shift * (index + 1)) % 1000);
    // With FSRS, Anki logs the difficulty as 100 to 1100 in the place of the ease.
    const factor = difficulty === null ? 0 : Math.round(((difficulty - 1) / 9 + 0.1) * 1000);
    const [ivl, lastIvl] = [loggedInterval(review), loggedInterval(reviews[index - 1])];
    return [[id, cardId, UNSYNCED, rating, ivl, lastIvl, factor, 0, LOG_TYPES[phase]]];
  });
}

/** Days when positive, seconds when negative. */
function loggedInterval(review?: Review): number {
  const seconds = review?.interval_seconds ?? 0;
  return seconds >= DAY_SECONDS ? Math.round(seconds / DAY_SECONDS) : 0 - seconds;
}
