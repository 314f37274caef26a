import { keyBy } from 'es-toolkit';
import { type Expression, expressionBuilder, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { Card } from './card';
import { MAX_CARDS_PER_ENTRY } from './entries';
import { type CardFilter, conditionFor, type Range } from './listing';
import { inBatches } from './rows';
import { dayStart } from './schedule';
import { keptApart, restingCards } from './siblings';
import { type Queries, type StoreDatabase, type Tables, timeColumn } from './tables';

// The queries behind `StoreQueue`.

export interface Queue {
  database: StoreDatabase;
  filter: Pick<CardFilter, 'q' | 'deck' | 'skip'>;
  now: Date;
  /** How many more new cards today allows. Undefined when there is no limit. */
  newLeft: number | undefined;
}

type Condition = Expression<SqlBool>;

const eb = expressionBuilder<Tables, 'cards'>();
const IS_NEW = eb('reps', '=', 0);
const ENTRY = sql<number | null>`(select entry from ankimcp_siblings where card_id = cards.card_id)`.as(
  'entry',
);

export async function dueCards(queue: Queue, { limit, offset = 0 }: Range): Promise<Card[]> {
  const { database, filter, now } = queue;
  const offered = await offeredCondition(queue);
  const condition = filter.skip?.length ? eb.and([offered, eb('card_id', 'not in', filter.skip)]) : offered;
  return database.read(async (db) => {
    const due = inDueOrder(db, database, condition);
    if (offset === 0) {
      const page = await due.selectAll().select(ENTRY).limit(limit).execute();
      if (page.every(({ entry }) => entry === null)) return page;
    }
    // Whatever waits has one entry, so this reaches as far as the page can.
    const ahead = await due
      .select(['card_id', ENTRY])
      .limit(offset + limit + MAX_CARDS_PER_ENTRY)
      .execute();
    const page = keptApart(ahead, (await restingCards(db, now)).ids).slice(offset, offset + limit);
    return readInOrder(
      db,
      page.map((card) => card.card_id),
    );
  });
}

export async function countDue(queue: Queue): Promise<{ due: number; newWaiting: number }> {
  const { database, filter, now, newLeft = Infinity } = queue;
  const condition = await conditionFor(database, { q: filter.q, deck: filter.deck, dueBy: now });
  const fresh = newLeft === Infinity ? sql<number>`0` : sql<number>`count(*) filter (where reps = 0)`;
  const counts = await database.read((db) =>
    db
      .selectFrom('cards')
      .select([db.fn.countAll<number>().as('all'), fresh.as('fresh')])
      .where(condition)
      .executeTakeFirstOrThrow(),
  );
  const newWaiting = Math.max(0, counts.fresh - newLeft);
  return { due: counts.all - newWaiting, newWaiting };
}

export async function nextOffer(
  { database, filter, now, newLeft }: Queue,
  perDay?: number,
): Promise<number | undefined> {
  const chosen = eb.and([
    await conditionFor(database, { q: filter.q, deck: filter.deck }),
    eb('suspended', '=', 0),
  ]);
  return database.read(async (db) => {
    const resting = await restingCards(db, now);
    const isResting = resting.ids.length > 0 ? eb('card_id', 'in', resting.ids) : eb.lit(false);
    const isOverLimit = newLeft === 0 ? IS_NEW : eb.lit(false);
    const waits: [cards: Condition, until: number][] = [
      [eb.not(eb.or([isOverLimit, isResting])), 0],
      [eb.and([isResting, eb.not(isOverLimit)]), resting.until],
      [isOverLimit, perDay === 0 ? Infinity : dayStart(now, 1)],
    ];
    let next = Infinity;
    for (const [cards, until] of waits) {
      const first = await inDueOrder(db, database, eb.and([chosen, cards]))
        .select('due')
        .limit(1)
        .executeTakeFirst();
      if (first) next = Math.min(next, Math.max(Date.parse(first.due), until));
    }
    return Number.isFinite(next) ? next : undefined;
  });
}

async function offeredCondition({ database, filter: { q, deck }, now, newLeft }: Queue): Promise<Condition> {
  const isDue = await conditionFor(database, { q, deck, dueBy: now });
  if (newLeft === undefined) return isDue;
  const allowed = inDueOrder(eb, database, eb.and([isDue, IS_NEW]))
    .select('card_id')
    .limit(newLeft);
  return eb.and([isDue, eb.or([eb.not(IS_NEW), eb('card_id', 'in', allowed)])]);
}

function inDueOrder(
  db: { selectFrom(table: 'cards'): SelectQueryBuilder<Tables, 'cards', object> },
  database: StoreDatabase,
  condition: Condition,
): SelectQueryBuilder<Tables, 'cards', object> {
  return db.selectFrom('cards').where(condition).orderBy(timeColumn(database, 'due')).orderBy('card_id');
}

async function readInOrder(db: Queries, ids: number[]): Promise<Card[]> {
  const cards: Card[] = [];
  for (const batch of inBatches(ids))
    cards.push(...(await db.selectFrom('cards').selectAll().where('card_id', 'in', batch).execute()));
  const byId = keyBy(cards, (card) => card.card_id);
  return ids.flatMap((id) => byId[id] ?? []);
}
