import type { AnkiClient } from '../../anki/client/anki-client';
import { allOf } from '../../anki/search';

export interface CardProperty {
  /** What the bridge calls it, if it can read it directly. */
  name?: 'interval' | 'ease';
  /** Which cards have it. */
  filter: string;
  /** Values run from 0 up to, but not including, 2 to this power. */
  bits: number;
  atLeast: (value: number) => string;
}

export const INTERVAL_DAYS: CardProperty = {
  name: 'interval',
  filter: 'prop:ivl>0',
  bits: 17,
  atLeast: (days) => `prop:ivl>=${days}`,
};

// Anki truncates the ease in a search to permille, so the half keeps rounding from taking one off.
export const EASE_PERMILLE: CardProperty = {
  name: 'ease',
  filter: 'prop:ease>0',
  bits: 16,
  atLeast: (permille) => `prop:ease>=${(permille + 0.5) / 1000}`,
};

/** Overdue cards come out as 0. */
export const dueWithin = (days: number): CardProperty => ({
  filter: `prop:due<${days}`,
  bits: Math.ceil(Math.log2(days)),
  atLeast: (day) => `prop:due>=${day}`,
});

/** The property's exact value for each card in the scope that has it. */
export async function cardValues(
  anki: AnkiClient,
  scope: string | undefined,
  property: CardProperty,
): Promise<number[]> {
  const query = allOf(scope, property.filter);
  const isDirect = await anki.supports('cardValues');
  return isDirect && property.name
    ? anki.call('cardValues', { query, value: property.name })
    : bisect(anki, query, property);
}

/**
 * The add-on gives these values only by rendering every card, which takes seconds. So this bisects all cards
 * at once: each search settles one more bit of every card's value.
 */
async function bisect(anki: AnkiClient, query: string, property: CardProperty): Promise<number[]> {
  const find = (term?: string): Promise<number[]> => anki.call('findCards', { query: allOf(query, term) });
  const values = new Map((await find()).map((card) => [card, 0]));

  for (let step = 2 ** (property.bits - 1); step >= 1 && values.size > 0; step /= 2) {
    const lows = [...new Set(values.values())].sort((a, b) => a - b);
    for (const card of await find(inUpperHalf(lows, step, property))) {
      values.set(card, (values.get(card) ?? 0) + step);
    }
  }
  return [...values.values()];
}

/** Matches the upper half of each range from `low` to `low + 2 * step`. As a tree, it costs a card few comparisons. */
function inUpperHalf(lows: number[], step: number, property: CardProperty): string {
  const middle = lows.length >> 1;
  const pivot = lows[middle] ?? 0;
  if (lows.length === 1) return property.atLeast(pivot + step);
  const below = inUpperHalf(lows.slice(0, middle), step, property);
  const above = inUpperHalf(lows.slice(middle), step, property);
  return `(-${property.atLeast(pivot)} ${below} or ${property.atLeast(pivot)} ${above})`;
}
