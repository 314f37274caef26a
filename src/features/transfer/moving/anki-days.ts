import type { AnkiClient } from '../../../anki/anki-client';
import { cardIds } from '../../../anki/search';

export const DAY_MS = 86_400_000;

// Anki's default. No action tells the user's own.
const ROLLOVER_HOUR = 4;
const FURTHEST_DAYS = 2 ** 17;
const COUNTED_IN_DAYS = [2, 3];

/** How many of Anki's days lie between now and a time. */
export function daysUntil(time: Date, now: Date): number {
  return Math.round((dayStart(0, time).getTime() - dayStart(0, now).getTime()) / DAY_MS);
}

/** When Anki's day begins, that many days from now. */
export function dayStart(days: number, now: Date): Date {
  const date = now.getDate() - (now.getHours() < ROLLOVER_HOUR ? 1 : 0);
  return new Date(now.getFullYear(), now.getMonth(), date + days, ROLLOVER_HOUR);
}

/**
 * Today in the count of days that review cards are due by. No action gives it, so it is worked out from
 * one such card: its `due`, less the days that searches place it from today. Undefined without such a card.
 */
export async function findToday(anki: AnkiClient): Promise<number | undefined> {
  const found = await Promise.all(
    ['is:review -is:learn', 'is:learn'].map((state) =>
      anki.call('findCards', { query: `${state} -is:suspended -is:buried -deck:filtered` }),
    ),
  );
  const cards = await anki.call('cardsInfo', {
    cards: found[0]?.length ? found[0].slice(0, 1) : found.flat(),
  });
  const card = cards.find((info) => info && COUNTED_IN_DAYS.includes(info.queue));
  if (!card) return undefined;

  let [atLeast, below] = [-FURTHEST_DAYS, FURTHEST_DAYS];
  while (below - atLeast > 1) {
    const middle = (atLeast + below) / 2;
    const matches = await anki.call('findCards', { query: `${cardIds([card.cardId])} prop:due>=${middle}` });
    [atLeast, below] = matches.length > 0 ? [middle, below] : [atLeast, middle];
  }
  return card.due - atLeast;
}
