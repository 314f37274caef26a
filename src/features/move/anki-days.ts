import type { AnkiClient } from '../../anki/client/anki-client';
import { DAY_MS, DEFAULT_ROLLOVER } from '../../anki/days';
import { cardIds } from '../../anki/search';

const FURTHEST_DAYS = 2 ** 17;
const COUNTED_IN_DAYS = [2, 3];

/** How many of Anki's days lie between now and a time. */
export function daysUntil(time: Date, now: Date, rollover: number): number {
  return Math.round((dayStart(0, time, rollover).getTime() - dayStart(0, now, rollover).getTime()) / DAY_MS);
}

/** When Anki's day begins, that many days from now. */
export function dayStart(days: number, now: Date, rollover: number): Date {
  const date = now.getDate() - (now.getHours() < rollover ? 1 : 0);
  return new Date(now.getFullYear(), now.getMonth(), date + days, rollover);
}

/** The hour at which Anki's day begins. The add-on does not tell it. */
export async function findRollover(anki: AnkiClient): Promise<number> {
  return (await anki.supports('rolloverHour')) ? anki.call('rolloverHour') : DEFAULT_ROLLOVER;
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
