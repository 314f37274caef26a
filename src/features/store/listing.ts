import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import { type Card, checkedText, MAX_QUERY_LENGTH } from './card';
import { type StoreDatabase, type Tables, timeColumn } from './tables';
import { timestamp } from './schedule';
import { containing } from './search';

export interface CardFilter {
  /** Text that the card contains, whatever its case and accents. */
  q?: string;
  deck?: string;
  /** Only unsuspended cards that are due by then, earliest first, whether or not `StoreQueue` would offer them. */
  dueBy?: Date;
  /** Only cards with a review after then. */
  reviewedAfter?: Date;
  /** Ids to leave out. */
  skip?: number[];
}

export interface Range {
  limit: number;
  offset?: number;
}

export async function findCards(database: StoreDatabase, filter: CardFilter, range: Range): Promise<Card[]> {
  const condition = await conditionFor(database, filter);
  const direction = filter.dueBy ? 'asc' : 'desc';
  return database.read((db) =>
    db
      .selectFrom('cards')
      .selectAll()
      .where(condition)
      .orderBy(timeColumn(database, filter.dueBy ? 'due' : 'created'), direction)
      .orderBy('card_id', direction)
      .limit(range.limit)
      .offset(range.offset ?? 0)
      .execute(),
  );
}

export async function findIds(database: StoreDatabase, filter: CardFilter): Promise<number[]> {
  const condition = await conditionFor(database, filter);
  const rows = await database.read((db) =>
    db.selectFrom('cards').select('card_id').where(condition).execute(),
  );
  return rows.map((row) => row.card_id);
}

export type CardSides = Pick<Card, 'card_id' | 'front' | 'back'>;

export function readTexts(database: StoreDatabase): Promise<CardSides[]> {
  return database.read((db) => db.selectFrom('cards').select(['card_id', 'front', 'back']).execute());
}

export async function countCards(database: StoreDatabase, filter: CardFilter): Promise<number> {
  const condition = await conditionFor(database, filter);
  const { count } = await database.read((db) =>
    db
      .selectFrom('cards')
      .select(db.fn.countAll<number>().as('count'))
      .where(condition)
      .executeTakeFirstOrThrow(),
  );
  return count;
}

export async function conditionFor(
  database: StoreDatabase,
  filter: CardFilter,
): Promise<Expression<SqlBool>> {
  const eb = expressionBuilder<Tables, 'cards'>();
  const { deck, dueBy, reviewedAfter, skip } = filter;
  const q = filter.q?.trim();

  const conditions: Expression<SqlBool>[] = [];
  if (q) conditions.push(await containing(database, checkedText('q', q, MAX_QUERY_LENGTH)));
  if (deck) conditions.push(eb('deck', '=', checkedText('deck', deck, MAX_QUERY_LENGTH)));
  if (dueBy)
    conditions.push(eb('suspended', '=', 0), eb(timeColumn(database, 'due'), '<=', timestamp(dueBy)));
  if (reviewedAfter) {
    const reviews = eb.selectFrom('ankimcp_reviews').where('reviewed_at', '>', reviewedAfter.getTime());
    conditions.push(eb('card_id', 'in', reviews.select('ankimcp_reviews.card_id')));
  }
  if (skip?.length) conditions.push(eb('card_id', 'not in', skip));
  return eb.and(conditions);
}
