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

const RATINGS = ['Again', 'Hard', 'Good', 'Easy'] as const;

const TYPES = ['new', 'learning', 'review', 'relearning'];
const STARTING_EASE = 2500;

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

/** How long a card that was just rated has to wait, where its own numbers tell. */
export function waitOf({ queue, due, interval }: CardInfo, now: number): string | undefined {
  if (queue === QUEUE.review) return `${interval}d`;
  const isTimed = queue === QUEUE.learning || queue === QUEUE.preview;
  return isTimed ? `${Math.max(1, Math.round((due - now / 1000) / 60))}m` : undefined;
}
