import { sql } from 'kysely';
import { dayOf } from '../../anki';
import { dayStart } from './schedule';
import type { Queries } from './tables';

export interface ReviewHistory {
  /** The answers of each day that has any, the earliest first. Days are as `dayOf` counts them. */
  byDay: Map<number, number>;
  /** As in `stats`, but over these days. */
  retention: number | null;
}

/** Every time zone's midnight is on a quarter of an hour, so the database need not know the zone. */
const QUARTER_MS = 900_000;

/** The last so many days, up to today. */
export async function reviewHistory(db: Queries, days: number, now: Date): Promise<ReviewHistory> {
  const rows = await db
    .selectFrom('ankimcp_reviews')
    .where('reviewed_at', '>=', dayStart(now, 1 - days))
    .where('reviewed_at', '<', dayStart(now, 1))
    .select([
      sql<number>`reviewed_at / ${sql.lit(QUARTER_MS)}`.as('quarter'),
      sql<number>`count(*)`.as('answers'),
      sql<number>`count(*) filter (where phase = 'review')`.as('tested'),
      sql<number>`count(*) filter (where phase = 'review' and rating > 1)`.as('passed'),
    ])
    .groupBy('quarter')
    .orderBy('quarter')
    .execute();

  const byDay = new Map<number, number>();
  let [tested, passed] = [0, 0];
  for (const row of rows) {
    const day = dayOf(row.quarter * QUARTER_MS, 0);
    byDay.set(day, (byDay.get(day) ?? 0) + row.answers);
    tested += row.tested;
    passed += row.passed;
  }
  return { byDay, retention: tested > 0 ? passed / tested : null };
}
