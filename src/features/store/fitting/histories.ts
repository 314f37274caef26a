import { groupBy } from 'es-toolkit';
import type { Grade } from '../schedule';
import type { Queries } from '../tables';

const DAY = 86_400_000;

/** Fitting this many takes about ten seconds. */
export const MAX_SCORED_REVIEWS = 20_000;

/** Only the cards of so many reviews are read, however long the log is. */
const LATEST_REVIEWS = 3 * MAX_SCORED_REVIEWS;

/** FSRS's own limit on the reviews that lead up to one. */
const MAX_HISTORY_LENGTH = 64;

/** A card's reviews from its first on. `days` are whole 24-hour periods since the one before. */
export type History = { rating: Grade; days: number }[];

/** Only a review on a later day tests memory, so only those are predicted and scored. */
export const countScored = (history: History): number => history.filter(({ days }) => days > 0).length;

/**
 * The histories that were added to most recently. As in Anki, suspended cards are left out, and so are those
 * whose log is not whole, such as any that srs-mcp has graded.
 */
export async function readHistories(db: Queries): Promise<History[]> {
  const latest = db.selectFrom('ankimcp_reviews').orderBy('reviewed_at', 'desc').limit(LATEST_REVIEWS);
  const rows = await db
    .selectFrom('ankimcp_reviews as log')
    .innerJoin('cards', 'cards.card_id', 'log.card_id')
    .select(['log.card_id', 'reps', 'reviewed_at', 'rating', 'phase'])
    .where('suspended', '=', 0)
    .where('log.card_id', 'in', latest.select('card_id'))
    .orderBy('log.card_id')
    .orderBy('ordinal')
    .execute();
  const logs = Object.values(groupBy(rows, (row) => row.card_id));
  logs.sort((a, b) => (b.at(-1)?.reviewed_at ?? 0) - (a.at(-1)?.reviewed_at ?? 0));

  const histories: History[] = [];
  let scored = 0;
  for (const log of logs) {
    const start = log.findLastIndex(({ phase }) => phase === 'new');
    if (start < 0 || log.some(({ reps }) => reps > log.length)) continue;
    const history = log.slice(start, start + MAX_HISTORY_LENGTH).map(({ rating, reviewed_at }, i, all) => ({
      rating,
      days: Math.max(0, Math.floor((reviewed_at - (all[i - 1]?.reviewed_at ?? reviewed_at)) / DAY)),
    }));
    if ((scored += countScored(history)) > MAX_SCORED_REVIEWS) break;
    if (countScored(history) > 0) histories.push(history);
  }
  return histories;
}
