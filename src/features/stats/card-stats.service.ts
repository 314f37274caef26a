import { Injectable } from '@nestjs/common';
import { sum } from 'es-toolkit';
import { z } from 'zod';
import {
  allOf,
  Collection,
  cardIds,
  type CardProperty,
  type DeckCounts,
  todaysTotal,
} from '../../collection';
import { count, prose, sentences } from '../../toolkit';
import { describe, distribution } from './distribution';

const FORECAST_DAYS = 30;
const FSRS_SAMPLE = 50;
const ACTIVE = '-is:suspended -is:buried';

// Every card is in exactly one of these.
const STATES = {
  new: `is:new ${ACTIVE}`,
  learning: `is:learn ${ACTIVE}`,
  review: `is:review -is:learn ${ACTIVE}`,
  suspended: 'is:suspended',
  buried: 'is:buried',
};

const n = z.number();
export const counts = z
  .object({ total: n, new: n, learning: n, review: n, other: n })
  .describe("Today's queue, within daily limits");

export const cardStats = z.object({
  counts,
  states: z.object({ new: n, learning: n, review: n, suspended: n, buried: n }),
  ease: distribution,
  intervals: distribution,
  forecast: z.array(n).describe('Cards due on each day, starting with today and the overdue'),
  message: prose,
});
type CardStats = z.output<typeof cardStats>;

export interface Buckets {
  ease?: number[];
  intervals?: number[];
}

@Injectable()
export class CardStatsService {
  constructor(private readonly collection: Collection) {}

  /** `scope` is a search, or undefined for all cards. `queues` are the topmost decks in it. */
  async of(scope: string | undefined, queues: DeckCounts[], buckets: Buckets): Promise<CardStats> {
    const values = (value: CardProperty, filter: string, below: number): Promise<number[]> =>
      this.collection.call('cardValues', { query: allOf(scope, filter), value, below });
    const [{ states, hasMemory }, isFsrsOn, eases, intervals, dues] = await Promise.all([
      this.states(scope),
      this.collection.call('isFsrsOn'),
      values('ease', 'prop:ease>0', 2 ** 16),
      values('interval', 'prop:ivl>0', 2 ** 17),
      values('due', `prop:due<${FORECAST_DAYS}`, FORECAST_DAYS),
    ]);
    const total = sum(Object.values(states));
    return {
      counts: queueCounts(total, queues),
      states,
      ease: describe(
        eases.map((permille) => permille / 1000),
        buckets.ease ?? [2, 2.5, 3],
      ),
      intervals: describe(intervals, buckets.intervals ?? [7, 21, 90], 'd'),
      forecast: Array.from({ length: FORECAST_DAYS }, (_, day) => dues.filter((due) => due === day).length),
      message: sentences(
        hasMemory && isFsrsOn === true && 'These cards are scheduled by FSRS, so their ease says little.',
        hasMemory &&
          isFsrsOn === null &&
          'These cards have FSRS memory. AnkiConnect cannot tell whether FSRS is on; if it is, their ease says little.',
        states.new > dues.length &&
          `The forecast leaves out ${count(states.new, 'new card')} and the reviews that they will bring.`,
      ),
    };
  }

  private async states(
    scope: string | undefined,
  ): Promise<{ states: CardStats['states']; hasMemory: boolean }> {
    const find = (...terms: string[]): Promise<number[]> =>
      this.collection.call('findCards', { query: allOf(scope, ...terms) });
    const found = Object.entries(STATES).map(async ([state, term]) => [state, await find(term)] as const);
    const cards = new Map(await Promise.all(found));
    const withMemory = await find(cardIds(cards.get('review')?.slice(0, FSRS_SAMPLE) ?? []), 'prop:s>0');
    const states = Object.fromEntries([...cards].map(([state, ids]) => [state, ids.length]));
    return { states: states as CardStats['states'], hasMemory: withMemory.length > 0 };
  }
}

export function queueCounts(total: number, queues: DeckCounts[]): z.output<typeof counts> {
  const today = todaysTotal(queues);
  return { total, ...today, other: Math.max(0, total - today.new - today.learning - today.review) };
}
