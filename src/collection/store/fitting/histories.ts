import { sql } from 'kysely';
import { QUEUE } from '../../actions/cards';
import { LOG_TYPE } from '../../actions/planning';
import { isAnswer } from '../../actions/statistics';
import { DAY_MS, dayOf } from '../../days';
import type { Grade } from '../schedule';
import type { Session } from '../session';
import type { Card } from '../tables';

/** Fitting this many takes about ten seconds. */
export const MAX_SCORED_REVIEWS = 20_000;

/** Only the cards of so many reviews are read, however long the log is. */
const LATEST_REVIEWS = 3 * MAX_SCORED_REVIEWS;

/** FSRS's own limit on the reviews that lead up to one. */
const MAX_HISTORY_LENGTH = 64;

/** A card's reviews from its first on. `days` have passed since the one before. */
export type History = { rating: Grade; days: number }[];

/** Only a review on a later day tests memory, so only those are predicted and scored. */
export const countScored = (history: History): number => history.filter(({ days }) => days > 0).length;

/**
 * The histories that were added to most recently. As in Anki, suspended cards are left out, and so are those
 * whose log is not whole, such as any that srs-mcp has graded.
 */
export async function readHistories(session: Session): Promise<History[]> {
  const cards =
    await session.rows<Card>(sql`select id, reps from ankimcp_cards where queue <> ${QUEUE.suspended}
    and id in (select cid from ankimcp_log order by id desc limit ${LATEST_REVIEWS})`);
  const rows = await session.logs(cards.map(({ id }) => id));
  const logs = cards.flatMap(({ id, reps }) => {
    const log = rows[id]?.filter(isAnswer) ?? [];
    return reps > log.length ? [] : [log];
  });
  logs.sort((a, b) => (b.at(-1)?.id ?? 0) - (a.at(-1)?.id ?? 0));

  const histories: History[] = [];
  let scored = 0;
  for (const log of logs) {
    const start = log.findLastIndex(({ type, lastIvl }) => type === LOG_TYPE.learning && lastIvl === 0);
    if (start < 0) continue;
    const history = log.slice(start, start + MAX_HISTORY_LENGTH).map(({ id, ease, type }, i, all) => {
      const before = all[i - 1]?.id ?? id;
      const days =
        type === LOG_TYPE.review ? dayOf(id, 0) - dayOf(before, 0) : Math.floor((id - before) / DAY_MS);
      return { rating: Math.min(ease, 4) as Grade, days };
    });
    if ((scored += countScored(history)) > MAX_SCORED_REVIEWS) break;
    if (countScored(history) > 0) histories.push(history);
  }
  return histories;
}
