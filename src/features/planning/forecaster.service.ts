import { Injectable } from '@nestjs/common';
import { clamp } from 'es-toolkit';
import { allOf, AnkiClient, whyNoMatch } from '../../anki';
import { Settings } from '../../config/settings';
import { AnkimcpError } from '../../errors';
import { quote, type LazyPlan, sentences, type Source } from '../../toolkit';
import { CardStore } from '../store';
import { Breaks } from './breaks.service';
import type { Workload } from './model/workload';
import type { DailyCost, Forecast, ForecastRequest, Period } from './results';

/** An add of fewer cards is not worth a forecast. */
const LARGE_ADD = 50;
const COST_DAYS = { least: 30, most: 365 };

export interface Scope {
  source: Source;
  /** An Anki search, or text that the store's cards contain. */
  query?: string;
}

interface Addition {
  cards: number;
  source: Source;
  deckName?: string;
}

/** ts-fsrs is heavy, so all that uses it loads on first use. */
@Injectable()
export class Forecaster {
  constructor(
    private readonly anki: AnkiClient,
    private readonly store: CardStore,
    private readonly breaks: Breaks,
    private readonly settings: Settings,
  ) {}

  async forecast(scope: Scope, request: ForecastRequest): Promise<Forecast & { bars: Period[] }> {
    const [{ forecast }, workload] = await Promise.all([import('./forecast'), this.workload(scope)]);
    const result = await forecast(workload, request);
    if (workload.studied.length + workload.unseen.length > 0) return result;
    const message = sentences(await this.whyEmpty(scope), result.cards > 0 && result.message);
    return { ...result, message, ...(result.cards === 0 && { periods: [], bars: [] }) };
  }

  /** Adds to a large dry run what its new cards will cost a day, at their deck's daily limit. */
  withCost<R extends object>(plan: LazyPlan<R>, additionOf: (result: R) => Addition): LazyPlan<R> {
    const preview = async (): Promise<R> => {
      const result = await plan.preview();
      return { ...result, daily_cost: await this.costOf(additionOf(result)) };
    };
    return { ...plan, preview };
  }

  /** Undefined for a small addition, and where Anki cannot tell: a dry run stands without it. */
  async costOf({ cards, ...to }: Addition): Promise<DailyCost | undefined> {
    if (cards < LARGE_ADD) return undefined;
    try {
      const [{ forecast }, empty] = await Promise.all([import('./forecast'), this.emptyWorkload(to)]);
      const rate = Math.min(cards, ...empty.mainDeck.limits.map(({ daily }) => daily.new));
      if (rate === 0) return undefined;
      const daysToLearn = Math.ceil(cards / rate);
      const days = clamp(daysToLearn, COST_DAYS.least, COST_DAYS.most);
      const { reviews_per_day, minutes_per_day } = await forecast(empty, { days, extra_cards: cards });
      return { cards, days_to_learn: daysToLearn, new_per_day: rate, reviews_per_day, minutes_per_day };
    } catch (error) {
      if (error instanceof AnkimcpError) return undefined;
      throw error;
    }
  }

  private async workload({ source, query }: Scope): Promise<Workload> {
    if (source === 'store') {
      const { storeWorkload } = await import('./store-workload');
      return storeWorkload(this.store, this.settings, query);
    }
    const [{ ankiWorkload }, cards, facts, breaks] = await Promise.all([
      import('./anki-workload'),
      this.anki.call('cardStates', { query: allOf(query) }),
      this.anki.call('schedulingFacts'),
      this.breaks.all(),
    ]);
    return ankiWorkload(this.anki, { facts, breaks, cards, query });
  }

  private async emptyWorkload({ source, deckName }: Omit<Addition, 'cards'>): Promise<Workload> {
    if (source === 'store')
      return (await import('./store-workload')).emptyStoreWorkload(this.store, this.settings);
    const [{ ankiWorkload }, facts] = await Promise.all([
      import('./anki-workload'),
      this.anki.call('schedulingFacts'),
    ]);
    return ankiWorkload(this.anki, { facts, breaks: [], cards: [], deckName });
  }

  private async whyEmpty({ source, query }: Scope): Promise<string> {
    if (!query) return 'There are no cards to study yet.';
    if (source === 'store') return `No card of the store that is not suspended contains ${quote(query)}.`;
    const { length } = await this.anki.call('findCards', { query });
    return length > 0
      ? `All the cards that match ${quote(query)} are suspended.`
      : whyNoMatch(this.anki, query);
  }
}
