import { range, sumBy } from 'es-toolkit';
import { type Expression, type SelectQueryBuilder, sql } from 'kysely';
import { type Queries, type StoreDatabase, type Tables, timeColumn } from './tables';
import { dayStart, timestamp } from './schedule';
import { totalsByDeck } from './totals';

export interface Statistics {
  total: number;
  due_now: number;
  /** Only when there is a daily limit. */
  new_waiting?: number;
  suspended: number;
  reviews: number;
  decks: string[];
  retention: number | null;
  retention_basis?: string;
  streak: number;
  forecast: { date: string; due: number }[];
}

interface Request {
  database: StoreDatabase;
  deck: string | undefined;
  now: Date;
  /** SRS_NEW_PER_DAY, and what is left of it today. */
  newLimit?: { perDay: number; left: number };
}

type Scope = Request & { db: Queries };

const RETENTION_DAYS = 30;
const FORECAST_DAYS = 7;
const STREAK_DAYS_PER_QUERY = 128;

export async function statistics(request: Request): Promise<Statistics> {
  const decks = await totalsByDeck(request.database);
  const chosen = decks.filter(({ deck }) => !request.deck || deck === request.deck);
  return request.database.read(async (db) => {
    const scope = { ...request, db };
    return {
      total: sumBy(chosen, ({ cards }) => cards),
      suspended: sumBy(chosen, ({ suspended }) => suspended),
      reviews: sumBy(chosen, ({ reps }) => reps),
      decks: decks.map(({ deck }) => deck).sort(),
      ...(await retention(scope)),
      streak: await streak(scope),
      ...(await workAhead(scope)),
    };
  });
}

/** Today's count includes the cards that are due already. New cards over the limit fall on later days. */
async function workAhead(scope: Scope): Promise<Pick<Statistics, 'due_now' | 'new_waiting' | 'forecast'>> {
  const { now, newLimit } = scope;
  const dueNow = unsuspended(scope, undefined, now);
  const fresh = newLimit ? await countOf(dueNow.where('reps', '=', 0)) : 0;
  const new_waiting = Math.max(0, fresh - (newLimit?.left ?? 0));
  const due_now = (await countOf(dueNow)) - new_waiting;

  const forecast: Statistics['forecast'] = [];
  let [after, waiting] = [now, new_waiting];
  for (let day = 0; day < FORECAST_DAYS; day++) {
    const until = new Date(dayStart(now, day + 1) - 1);
    const started = day === 0 ? 0 : Math.min(waiting, newLimit?.perDay ?? 0);
    const due = (day === 0 ? due_now : started) + (await countOf(unsuspended(scope, after, until)));
    forecast.push({ date: localDate(until), due });
    [after, waiting] = [until, waiting - started];
  }
  return { due_now, forecast, ...(newLimit && { new_waiting }) };
}

type Cards = SelectQueryBuilder<Tables, 'cards', object>;

function unsuspended({ db, database, deck }: Scope, dueAfter: Date | undefined, dueBy: Date): Cards {
  const due = timeColumn(database, 'due');
  let cards = db.selectFrom('cards').where('suspended', '=', 0).where(due, '<=', timestamp(dueBy));
  if (dueAfter) cards = cards.where(due, '>', timestamp(dueAfter));
  return deck ? cards.where('deck', '=', deck) : cards;
}

async function countOf(cards: Cards): Promise<number> {
  return (await cards.select(sql<number>`count(*)`.as('count')).executeTakeFirstOrThrow()).count;
}

/** The share of recent reviews that were passed. Learning steps do not count, as in Anki's true retention. */
async function retention(scope: Scope): Promise<Pick<Statistics, 'retention' | 'retention_basis'>> {
  const { all, passed } = await reviewsBetween(
    scope,
    dayStart(scope.now, 1 - RETENTION_DAYS),
    dayStart(scope.now, 1),
  )
    .where('phase', '=', 'review')
    .select([sql<number>`count(*)`.as('all'), sql<number>`count(*) filter (where rating > 1)`.as('passed')])
    .executeTakeFirstOrThrow();
  if (all === 0) return { retention: null };
  return {
    retention: Math.round((passed / all) * 1000) / 1000,
    retention_basis: `${passed} of ${all} reviews of learnt cards in ${RETENTION_DAYS} days. Cards still being learnt do not count.`,
  };
}

/** Days in a row with a review. Today does not break it while there is still time. */
async function streak(scope: Scope): Promise<number> {
  const reviews = reviewsBetween(scope, sql.ref('days.column2'), sql.ref('days.column3')).select('card_id');
  let isTodayMissed = false;
  for (let newest = 0; ; newest += STREAK_DAYS_PER_QUERY) {
    const days = range(newest, newest + STREAK_DAYS_PER_QUERY).map(
      (ago) => `(${ago}, ${dayStart(scope.now, -ago)}, ${dayStart(scope.now, 1 - ago)})`,
    );
    const { rows: missed } = await sql<{ ago: number }>`
      select column1 as ago from (values ${sql.raw(days.join(', '))}) as days
      where ${reviews.limit(1)} is null order by ago limit 2`.execute(scope.db);
    isTodayMissed ||= missed[0]?.ago === 0;
    const gap = missed.find(({ ago }) => ago > 0);
    if (gap) return gap.ago - (isTodayMissed ? 1 : 0);
  }
}

type Time = number | Expression<number>;

function reviewsBetween(
  { db, deck }: Scope,
  from: Time,
  until: Time,
): SelectQueryBuilder<Tables, 'ankimcp_reviews', object> {
  const reviews = db
    .selectFrom('ankimcp_reviews')
    .where('reviewed_at', '>=', from)
    .where('reviewed_at', '<', until);
  if (!deck) return reviews;
  return reviews.where(sql`(select deck from cards where card_id = ankimcp_reviews.card_id)`, '=', deck);
}

function localDate(date: Date): string {
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}
