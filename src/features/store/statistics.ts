import { type SelectQueryBuilder, sql } from 'kysely';
import { type Queries, type StoreDatabase, type Tables, timeColumn } from './tables';
import { dayStart, timestamp } from './schedule';

export interface Statistics {
  total: number;
  due_now: number;
  suspended: number;
  reviews: number;
  decks: string[];
  retention: number | null;
  streak: number;
  forecast: { date: string; due: number }[];
}

interface Scope {
  db: Queries;
  database: StoreDatabase;
  deck: string | undefined;
  now: Date;
}

const RETENTION_DAYS = 30;
const FORECAST_DAYS = 7;
const STREAK_DAYS_PER_QUERY = 64;

export async function statistics(scope: Scope): Promise<Statistics> {
  const groups = await countByDeck(scope.db);
  const chosen = groups.filter((group) => !scope.deck || group.deck === scope.deck);
  const dueNow = await countDue(scope, undefined, scope.now);
  return {
    total: sum(chosen.map((group) => group.cards)),
    due_now: dueNow,
    suspended: sum(chosen.filter((group) => group.suspended).map((group) => group.cards)),
    reviews: sum(chosen.map((group) => group.reps)),
    decks: [...new Set(groups.map((group) => group.deck))].sort(),
    retention: await retention(scope),
    streak: await streak(scope),
    forecast: await forecast(scope, dueNow),
  };
}

function countByDeck(
  db: Queries,
): Promise<{ deck: string; suspended: number; cards: number; reps: number }[]> {
  return db
    .selectFrom('cards')
    .select(['deck', 'suspended', db.fn.countAll<number>().as('cards'), db.fn.sum<number>('reps').as('reps')])
    .groupBy(['deck', 'suspended'])
    .execute();
}

async function countDue(
  { db, database, deck }: Scope,
  after: Date | undefined,
  until: Date,
): Promise<number> {
  const due = timeColumn(database, 'due');
  let query = db.selectFrom('cards').where('suspended', '=', 0).where(due, '<=', timestamp(until));
  if (after) query = query.where(due, '>', timestamp(after));
  if (deck) query = query.where('deck', '=', deck);
  return (await query.select(db.fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
}

/** Today's count includes the cards that are due already. */
async function forecast(scope: Scope, dueNow: number): Promise<Statistics['forecast']> {
  const days: Statistics['forecast'] = [];
  let after = scope.now;
  for (let day = 0; day < FORECAST_DAYS; day++) {
    const until = new Date(dayStart(scope.now, day + 1) - 1);
    const due = (day === 0 ? dueNow : 0) + (await countDue(scope, after, until));
    days.push({ date: localDate(until), due });
    after = until;
  }
  return days;
}

/** The share of recent reviews that were passed. Learning steps do not count, as in Anki's true retention. */
async function retention(scope: Scope): Promise<number | null> {
  const { all, passed } = await reviewsInDays(scope, 1 - RETENTION_DAYS, 0)
    .where('phase', '=', 'review')
    .select([sql<number>`count(*)`.as('all'), sql<number>`count(*) filter (where rating > 1)`.as('passed')])
    .executeTakeFirstOrThrow();
  return all === 0 ? null : Math.round((passed / all) * 1000) / 1000;
}

/** Days in a row with a review. Today does not break it while there is still time. */
async function streak(scope: Scope): Promise<number> {
  const [today] = await studiedOn(scope, [0]);
  for (let past = 0; ; past += STREAK_DAYS_PER_QUERY) {
    const days = Array.from({ length: STREAK_DAYS_PER_QUERY }, (_, i) => -(past + i + 1));
    const gap = (await studiedOn(scope, days)).indexOf(false);
    if (gap >= 0) return past + gap + (today ? 1 : 0);
  }
}

async function studiedOn(scope: Scope, days: number[]): Promise<boolean[]> {
  const row = await scope.db
    .selectNoFrom((eb) =>
      days.map((day) => eb.exists(reviewsInDays(scope, day, day).select('card_id')).as(`day${day}`)),
    )
    .executeTakeFirstOrThrow();
  return Object.values(row).map(Boolean);
}

/** Days are counted from today, which is 0. */
function reviewsInDays(
  { db, deck, now }: Scope,
  first: number,
  last: number,
): SelectQueryBuilder<Tables, 'ankimcp_reviews', object> {
  const reviews = db
    .selectFrom('ankimcp_reviews')
    .where('reviewed_at', '>=', dayStart(now, first))
    .where('reviewed_at', '<', dayStart(now, last + 1));
  if (!deck) return reviews;
  return reviews.where(sql`(select deck from cards where card_id = ankimcp_reviews.card_id)`, '=', deck);
}

function localDate(date: Date): string {
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
