import type { CardInfo } from '../../anki/actions/cards';

// Anki's numbers on a card, and our words for them.

/** The values of a card's `queue`. */
export const QUEUE = {
  buriedByHand: -3,
  buriedAsSibling: -2,
  suspended: -1,
  new: 0,
  learning: 1,
  review: 2,
  dayLearning: 3,
  preview: 4,
} as const;

export const RATINGS = ['Again', 'Hard', 'Good', 'Easy'] as const;

const TYPES = ['new', 'learning', 'review', 'relearning'];
const STARTING_EASE = 2500;

export type NextIntervals = Record<'again' | 'hard' | 'good' | 'easy', string>;

export function cardType(card: CardInfo): string {
  return TYPES[card.type] ?? 'unknown';
}

/** In permille. Anki stores 0 until a card has been learnt. */
export function easeFactor(card: CardInfo): number {
  return card.factor || STARTING_EASE;
}

export function ratingName(rating: number): string {
  return RATINGS[rating - 1] ?? String(rating);
}

/** What Anki writes above its four buttons. Add-ons from before mid-2024 do not say. */
export function nextIntervals(card: CardInfo): NextIntervals | undefined {
  const [again, hard, good, easy] = card.nextReviews ?? [];
  return again && hard && good && easy ? { again, hard, good, easy } : undefined;
}
