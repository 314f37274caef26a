import { Injectable } from '@nestjs/common';
import { sumBy } from 'es-toolkit';
import { AnkiClient, dateOfDay, dayOf, type Deck, inDecks, subtree } from '../../anki';
import { DecksService, requireDeck } from '../decks';
import { Forecaster } from '../planning';
import { countsByDay, incompleteRemark, streakUntil, trueRetentionOf } from '../stats';
import { CardStore } from '../store';
import type { History } from './progress-protocol';
import type { Replies, RequestFor } from './protocol';

type Past = Pick<History, 'retention' | 'streak' | 'message'> & { today: number; byDay: Map<number, number> };

/** The figures of the progress page: those of `review_stats`, `stats` and `forecast_workload`. */
@Injectable()
export class ProgressService {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly store: CardStore,
    private readonly forecaster: Forecaster,
  ) {}

  async history({ source, deck_name, days }: RequestFor<'history'>): Promise<History> {
    const { today, byDay, ...figures } =
      source === 'anki' ? await this.ankiPast(deck_name, days) : await this.storePast(days);
    const studied = [...byDay].map(([day, count]) => ({ date: dateOfDay(day), count }));
    return {
      ...{ start: dateOfDay(today - days + 1), end: dateOfDay(today), days: studied, ...figures },
      reviews: sumBy(studied, ({ count }) => count),
      daysStudied: studied.length,
    };
  }

  async forecast({ source, deck_name, days }: RequestFor<'forecast'>): Promise<Replies['forecast']> {
    const decks = source === 'anki' ? (await this.scopeOf(deck_name)).decks : undefined;
    return this.forecaster.forecast({ source, query: decks && inDecks(decks) }, { days });
  }

  private async storePast(days: number): Promise<Past> {
    const now = new Date();
    const { streak } = await this.store.stats(undefined, now);
    return { today: dayOf(now.getTime(), 0), streak, ...(await this.store.history(days, now)) };
  }

  private async ankiPast(deckName: string | undefined, days: number): Promise<Past> {
    const scope = await this.scopeOf(deckName);
    // Anki's today may be the calendar's yesterday. A streak that reaches the first day read may be longer.
    for (let back = days + 1; ; back *= 4) {
      const firstDay = dayOf(Date.now(), 0) - back;
      const { counts, today, incompleteDays } = await this.anki.call('answerCounts', { ...scope, firstDay });
      const studied = new Set(counts.map(({ day }) => day));
      // As in the store, today does not break it while there is still time.
      const last = studied.has(today) ? today : today - 1;
      const streak = streakUntil(last, studied);
      if (last - streak < firstDay) continue;

      const isShown = (day: number): boolean => day > today - days && day <= today;
      const answers = counts.filter(({ day }) => isShown(day));
      return {
        ...{ today, streak, byDay: countsByDay(answers), retention: trueRetentionOf(answers).rate },
        message: incompleteRemark(incompleteDays.filter(isShown).length),
      };
    }
  }

  private async scopeOf(deckName?: string): Promise<{ decks?: Deck[]; allDecks: Deck[] }> {
    const allDecks = await this.decks.all();
    return { allDecks, decks: deckName ? subtree(requireDeck(deckName, allDecks), allDecks) : undefined };
  }
}
