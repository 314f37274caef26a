import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { difference, keyBy } from 'es-toolkit';
import { Settings } from '../../config/settings';
import type { Match } from '../../content/similarity-index';
import { type DatabaseLocation, describeLocation } from '../../database/location';
import { messageOf } from '../../errors';
import type { Place, Watcher } from '../../journal';
import { type Card, checkedText, MAX_QUERY_LENGTH, type WholeCard } from './card';
import type { Queries, StoreDatabase } from './tables';
import type { ReviewHistory } from './history';
import type { CardFilter, CardSides, Range } from './listing';
import { locateStore } from './location';
import * as rows from './rows';
import { dayStart, gradeOf, phaseOf, RATINGS, scheduleColumns, scheduleOf } from './schedule';
import type { Grade, Rating, Schedule } from './schedule';
import type { Statistics } from './statistics';
import type { StoreStatus } from './status';
import { readWeights } from './weights';

/** Both states are from the write's own transaction, so no other server's work is mixed in. */
export interface CardWrite {
  id: number;
  before?: WholeCard;
  after?: WholeCard;
}

type Work<T> = (db: Queries, database: StoreDatabase) => Promise<T>;

/** The built-in cards. The database, kysely and ts-fsrs all load on first use. */
@Injectable()
export class CardStore implements Place, OnApplicationShutdown {
  readonly placeName = 'store';
  readonly noun = 'store';
  /** One for every store, since it is needed before the store is located. */
  readonly lockName = 'store';
  /** No new card may take one of these, since an undo may bring its card back. */
  readonly deletedIds = new Set<number>();
  private readonly watchers = new Set<Watcher<CardWrite>>();
  private locating?: Promise<DatabaseLocation>;
  private opening?: Promise<StoreDatabase>;

  constructor(private readonly settings: Settings) {}

  /** Where the cards live, without a password. */
  async identify(): Promise<string> {
    return describeLocation(await this.locate());
  }

  async status(): Promise<StoreStatus> {
    const { inspectStore } = await import('./status');
    return this.locate().then(inspectStore, (error: unknown) => ({
      kind: 'postgres',
      reachable: false,
      problem: messageOf(error),
    }));
  }

  async find(filter: CardFilter, range: Range): Promise<Card[]> {
    const { findCards } = await import('./listing');
    return findCards(await this.database(), filter, range);
  }

  /** In no order. */
  async ids(filter: CardFilter): Promise<number[]> {
    const { findIds } = await import('./listing');
    return findIds(await this.database(), filter);
  }

  /** Of every card, in no order. */
  async texts(): Promise<CardSides[]> {
    const { readTexts } = await import('./listing');
    return readTexts(await this.database());
  }

  async count(filter: CardFilter): Promise<number> {
    const { countCards } = await import('./listing');
    return countCards(await this.database(), filter);
  }

  /** The cards that exist among these, with their reviews. */
  async get(ids: number[]): Promise<WholeCard[]> {
    return this.read((db) => rows.readWholeCards(db, ids));
  }

  async require(id: number): Promise<WholeCard> {
    const [card] = await this.get([id]);
    if (!card) throw rows.unknownCard(id);
    return card;
  }

  async stats(deck: string | undefined, now: Date): Promise<Statistics> {
    if (deck) checkedText('deck', deck, MAX_QUERY_LENGTH);
    const { statistics } = await import('./statistics');
    const [perDay, left] = [this.settings.storeNewPerDay, await this.newCardsLeft(now)];
    const newLimit = perDay === undefined || left === undefined ? undefined : { perDay, left };
    return statistics({ database: await this.database(), deck, now, newLimit });
  }

  async history(days: number, now: Date): Promise<ReviewHistory> {
    const { reviewHistory } = await import('./history');
    return this.read((db) => reviewHistory(db, days, now));
  }

  /** Other cards that ask the same, the closest first. */
  async similarTo(card: Pick<Card, 'front' | 'back'>, except: number[] = []): Promise<Match[]> {
    const { similarCards } = await import('./similar');
    return similarCards(await this.database(), card, except);
  }

  /** The cards that hold the most of these words, for a closer look. */
  async sharingWords(words: string[], limit: number): Promise<Card[]> {
    const { sharingMostWords } = await import('./search');
    return sharingMostWords(await this.database(), words, limit);
  }

  /** Makes each card and its reviews exactly these, whether or not it exists. */
  put(...cards: WholeCard[]): Promise<void> {
    return this.replace([], cards);
  }

  /** As `put`, and in the same transaction deletes those of `gone` that exist. */
  async replace(gone: number[], cards: WholeCard[]): Promise<void> {
    const ids = [...gone, ...cards.map((card) => card.card_id)];
    await this.rewrite(async (db, database) => {
      const before = keyBy(await rows.lockCards(db, database, ids), (card) => card.card_id);
      // Goes round again only if another server inserts one of the ids in between.
      do await rows.deleteCards(db, ids);
      while ((await rows.insertCards(db, cards)).length < cards.length);
      const after = keyBy(await rows.lockCards(db, database, ids), (card) => card.card_id);
      return ids.map((id) => ({ id, before: before[id], after: after[id] }));
    });
    for (const id of gone) this.deletedIds.add(id);
  }

  async edit(id: number, changes: Partial<Card>): Promise<Card> {
    const [{ after }] = await this.rewrite(async (db, database) => {
      const before = await rows.lockCard(db, database, id);
      return [{ id, before, after: await rows.updateCard(db, before, changes) }] as const;
    });
    return after;
  }

  /** All of the cards, or none if one is unknown. */
  async setSuspended(ids: number[], suspended: boolean): Promise<void> {
    await this.rewrite(async (db, database) => {
      const writes = [];
      for (const id of ids) {
        const before = await rows.lockCard(db, database, id);
        writes.push({
          id,
          before,
          after: await rows.updateCard(db, before, { suspended: suspended ? 1 : 0 }),
        });
      }
      return writes;
    });
  }

  /** All of the cards, or none if one is unknown. */
  async delete(...ids: number[]): Promise<void> {
    await this.rewrite(async (db, database) => {
      const cards = await rows.lockCards(db, database, ids);
      const [unknown] = difference(
        ids,
        cards.map((card) => card.card_id),
      );
      if (unknown !== undefined) throw rows.unknownCard(unknown);
      await rows.deleteCards(db, ids);
      return cards.map((before) => ({ id: before.card_id, before }));
    });
    for (const id of ids) this.deletedIds.add(id);
  }

  /** Returns the card as it is afterwards. */
  async grade(id: number, grade: Grade, now: Date): Promise<Card> {
    const [{ after }] = await this.rewrite(async (db, database) => {
      const before = await rows.lockCard(db, database, id);
      const schedule = await this.scheduleWith(await readWeights(db), before, grade, now);
      const reviewed = await rows.appendReview(db, before, {
        reviewed_at: now.getTime(),
        rating: grade,
        phase: phaseOf(scheduleOf(before)),
        interval_seconds: secondsUntil(schedule, now),
        stability: schedule.stability,
        difficulty: schedule.difficulty,
      });
      const changes = { ...scheduleColumns(id, schedule), reps: before.reps + 1 };
      return [{ id, before, after: await rows.updateCard(db, reviewed, changes) }] as const;
    });
    return after;
  }

  /** Tells `watcher` of each write to an existing card, and of each `put`. Returns a stop. */
  watch(watcher: Watcher<CardWrite>): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  /** Seconds until the card would be due again after each rating: just what `grade` would do. */
  async intervals(card: Card, now: Date): Promise<Record<Rating, number>> {
    const intervals = { again: 0, hard: 0, good: 0, easy: 0 };
    for (const rating of RATINGS) {
      intervals[rating] = secondsUntil(await this.scheduleAfter(card, gradeOf(rating), now), now);
    }
    return intervals;
  }

  async onApplicationShutdown(): Promise<void> {
    const database = await this.opening?.catch(() => undefined);
    this.opening = undefined;
    await database?.close();
  }

  /** FSRS's parameters as optimize_fsrs left them. Undefined while the defaults hold. */
  weights(): Promise<number[] | undefined> {
    return this.read(readWeights);
  }

  /** How many more new cards SRS_NEW_PER_DAY allows today. Undefined when there is no limit. */
  async newCardsLeft(now: Date): Promise<number | undefined> {
    const perDay = this.settings.storeNewPerDay;
    if (perDay === undefined) return undefined;
    return Math.max(0, perDay - (await this.read((db) => rows.countStartedSince(db, dayStart(now, 0)))));
  }

  async scheduleAfter(card: Card, grade: Grade, now: Date): Promise<Schedule> {
    return this.scheduleWith(await this.weights(), card, grade, now);
  }

  private async scheduleWith(
    weights: number[] | undefined,
    card: Card,
    grade: Grade,
    now: Date,
  ): Promise<Schedule> {
    const { reschedule } = await loadScheduler();
    const options = {
      weights,
      retention: this.settings.storeRetention,
      fuzzSeed: `${card.card_id} ${card.reps}`,
    };
    return reschedule(scheduleOf(card), grade, now, options);
  }

  private async rewrite<T extends readonly CardWrite[]>(work: Work<T>): Promise<T> {
    const writes = await this.write(async (db, database) => {
      const made = await work(db, database);
      for (const watcher of this.watchers) await watcher.check([...made]);
      return made;
    });
    for (const watcher of this.watchers) watcher.committed([...writes]);
    return writes;
  }

  async read<T>(work: Work<T>): Promise<T> {
    const database = await this.database();
    return database.read((db) => work(db, database));
  }

  /** One transaction, of which no watcher hears. */
  async write<T>(work: Work<T>): Promise<T> {
    const database = await this.database();
    return database.write((db) => work(db, database));
  }

  database(): Promise<StoreDatabase> {
    this.opening ??= this.locate()
      .then(open)
      .catch((error: unknown) => {
        // The next call tries again: the cause may have been mended by then.
        this.opening = undefined;
        throw error;
      });
    return this.opening;
  }

  private locate(): Promise<DatabaseLocation> {
    this.locating ??= locateStore(this.settings).catch((error: unknown) => {
      this.locating = undefined;
      throw error;
    });
    return this.locating;
  }
}

export const loadScheduler = (): Promise<typeof import('./scheduler')> => import('./scheduler');

async function open(location: DatabaseLocation): Promise<StoreDatabase> {
  const { openDatabase } = await import('../../database/format');
  const { STORE_FORMAT } = await import('./format');
  const { rebuildIfStale } = await import('./derived-tables');
  const database = await openDatabase(location, STORE_FORMAT);
  try {
    await rebuildIfStale(database);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

function secondsUntil(schedule: Schedule, now: Date): number {
  return Math.round((Date.parse(schedule.due) - now.getTime()) / 1000);
}
