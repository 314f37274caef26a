import { type CardInfo, QUEUE, STARTING_EASE } from '../../collection';

// Anki's numbers on a card, and our words for them.

const RATINGS = ['Again', 'Hard', 'Good', 'Easy'] as const;

const TYPES = ['new', 'learning', 'review', 'relearning'];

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
