import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { type Expression, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { Card } from './card';
import { fold } from './fold';
import { NO_SLOT, type Queries, type StoreDatabase, type Tables } from './tables';

const REFRESH_BATCH = 2000;
const FEW_MATCHES = 2000;

/** A condition on `cards`: the front and back, joined by a space, contain `q`. */
export async function containing(database: StoreDatabase, q: string): Promise<Expression<SqlBool>> {
  await refreshSearchText(database);
  const matches = holds(database, q);

  // Few matches are quickest to collect first. Many are quickest to meet while walking the cards in order.
  const found = await database.read((db) =>
    db.selectFrom('ankimcp_search').select('card_id').where(matches).limit(FEW_MATCHES).execute(),
  );
  if (found.length === 0) return sql`false`;
  if (found.length < FEW_MATCHES) return sql`card_id in (${sql.join(found.map((row) => row.card_id))})`;
  return sql`exists (select 1 from ankimcp_search where card_id = cards.card_id and ${matches})`;
}

/** The cards that contain the most of these words, and among equals the shortest. */
export async function sharingMostWords(
  database: StoreDatabase,
  words: string[],
  limit: number,
): Promise<Card[]> {
  if (words.length === 0) return [];
  await refreshSearchText(database);
  const points = words.map((word) => sql`case when ${holds(database, word)} then 1 else 0 end`);
  return database.read((db) => {
    const best = db
      .selectFrom('ankimcp_search')
      .select('card_id')
      .orderBy(sql.join(points, sql` + `), 'desc')
      .orderBy(sql`length(text)`)
      .limit(limit);
    return db.selectFrom('cards').selectAll().where('card_id', 'in', best).execute();
  });
}

function holds(database: StoreDatabase, q: string): Expression<SqlBool> {
  // Not LIKE, which is six times slower in some builds of SQLite.
  const position = sql.raw(database.kind === 'sqlite' ? 'instr' : 'strpos');
  // A lone accent folds to nothing, which every card would contain.
  return sql`${position}(text, ${fold(q) || q}) > 0`;
}

/** Folds the text of every card that was added or edited since the last search, by any program. */
async function refreshSearchText(database: StoreDatabase): Promise<void> {
  while (await database.read((db) => staleIds(db).limit(1).executeTakeFirst())) {
    await database.write((db) => refreshBatch(db, database));
    await yieldToOthers();
  }
}

async function refreshBatch(db: Queries, database: StoreDatabase): Promise<void> {
  await database.lock(db, 'search');
  const ids = (await staleIds(db).limit(REFRESH_BATCH).execute()).map((row) => row.card_id);
  if (ids.length === 0) return;

  const cards = await db
    .selectFrom('cards')
    .select(['card_id', 'front', 'back'])
    .where('card_id', 'in', ids)
    .$if(database.kind === 'postgres', (query) => query.forShare())
    .execute();
  const byId = new Map(cards.map((card) => [card.card_id, fold(`${card.front} ${card.back}`)]));
  await db
    .insertInto('ankimcp_search')
    // A TRUNCATE removes cards without firing the trigger.
    .values(ids.map((id) => ({ card_id: id, text: byId.get(id) ?? '', slot: NO_SLOT })))
    .onConflict((conflict) => conflict.column('card_id').doUpdateSet({ text: sql`excluded.text` }))
    .execute();
}

function staleIds(db: Queries): SelectQueryBuilder<Tables, 'ankimcp_search', { card_id: number }> {
  return db.selectFrom('ankimcp_search').select('card_id').where('text', 'is', null).orderBy('card_id');
}
