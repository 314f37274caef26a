import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import type { Card } from './card';
import { CardStore } from './card-store';
import type { Range } from './listing';
import type { Queue } from './queue';
import { restingCards } from './siblings';

type Filter = Queue['filter'];

/** The store's due cards as they are offered: new ones up to SRS_NEW_PER_DAY, and siblings apart. */
@Injectable()
export class StoreQueue {
  constructor(
    private readonly store: CardStore,
    private readonly settings: Settings,
  ) {}

  async cards(filter: Filter, range: Range, now: Date): Promise<Card[]> {
    const { dueCards } = await import('./queue');
    return dueCards(await this.queue(filter, now), range);
  }

  /** `due` includes cards that wait behind a sibling, and skipped ones. `newWaiting` are over today's limit. */
  async count(filter: Filter, now: Date): Promise<{ due: number; newWaiting: number }> {
    const { countDue } = await import('./queue');
    return countDue(await this.queue(filter, now));
  }

  /** When a card will next be offered, in epoch milliseconds. Undefined when none ever will. */
  async nextOffer(filter: Filter, now: Date): Promise<number | undefined> {
    const { nextOffer } = await import('./queue');
    return nextOffer(await this.queue(filter, now), this.settings.storeNewPerDay);
  }

  /** The cards that must not come next, since a sibling has just been reviewed. */
  async resting(now: Date): Promise<number[]> {
    return (await this.store.read((db) => restingCards(db, now))).ids;
  }

  private async queue(filter: Filter, now: Date): Promise<Queue> {
    return {
      database: await this.store.database(),
      filter,
      now,
      newLeft: await this.store.newCardsLeft(now),
    };
  }
}
