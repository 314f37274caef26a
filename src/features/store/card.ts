import { InputError } from '../../errors';
import { type Grade, newSchedule, type Phase, type Schedule, scheduleColumns, timestamp } from './schedule';

export const MAX_SIDE_LENGTH = 200_000;
export const MAX_QUERY_LENGTH = 1000;

/** A row of `cards`, as srs-mcp writes it. `scheduleOf` reads its `fsrs`. */
export interface Card {
  card_id: number;
  front: string;
  back: string;
  deck: string;
  fsrs: string;
  due: string;
  reps: number;
  created: string;
  suspended: 0 | 1;
}

export interface Review {
  /** Epoch milliseconds. */
  reviewed_at: number;
  rating: Grade;
  /** Where the card stood before this review. The rest is what the review led to. */
  phase: Phase;
  interval_seconds: number;
  stability: number | null;
  difficulty: number | null;
}

/** All that the store knows of a card, as plain JSON. Reviews are oldest first. */
export interface WholeCard extends Card {
  reviews: Review[];
}

export interface CardDraft {
  front: string;
  back: string;
  card_id?: number;
  deck?: string;
  schedule?: Schedule;
  reps?: number;
  suspended?: boolean;
  reviews?: Review[];
}

/** A checked card. What the draft leaves out is as for a card made at `now`. */
export function buildCard(draft: CardDraft, now: Date): WholeCard {
  const id = draft.card_id ?? now.getTime();
  return {
    card_id: id,
    front: checkedSide('front', draft.front),
    back: checkedSide('back', draft.back),
    deck: checkedText('deck', draft.deck ?? 'default', MAX_QUERY_LENGTH),
    ...scheduleColumns(id, draft.schedule ?? newSchedule(now)),
    reps: draft.reps ?? draft.reviews?.length ?? 0,
    created: timestamp(now),
    suspended: draft.suspended ? 1 : 0,
    reviews: draft.reviews ?? [],
  };
}

export function checkedSide(name: 'front' | 'back', text: string): string {
  const side = text.trim();
  if (side === '') throw new InputError(`\`${name}\` is blank. A card needs text on both sides.`);
  return checkedText(name, side, MAX_SIDE_LENGTH);
}

export function checkedText(name: string, text: string, maxLength: number): string {
  if (text.length > maxLength) {
    throw new InputError(
      `\`${name}\` has ${text.length} characters, and the limit is ${maxLength}. Shorten it.`,
    );
  }
  // Postgres cannot hold a NUL, and neither database can hold half of a surrogate pair.
  const position = text.search(/[\0\p{Surrogate}]/u);
  if (position >= 0) {
    const code = text.charCodeAt(position).toString(16).toUpperCase().padStart(4, '0');
    throw new InputError(
      `\`${name}\` holds U+${code} at position ${position}, which is not text. Remove it.`,
    );
  }
  return text;
}
