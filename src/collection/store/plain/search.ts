import { type Expression, sql, type SqlBool } from 'kysely';
import type { PlainCard, StoreDatabase } from '../tables';
import { fold } from './fold';
import { catchUp } from './indexing';
import { holdingAll, holdingMost } from './look-up';
import { substringTerms, wordTerms } from './terms';

const FEW_MATCHES = 2000;

/** A condition on the card whose id is in that column: its front and back, joined by a space, contain `q`. */
export async function containing(
  database: StoreDatabase,
  q: string,
  column: string,
): Promise<Expression<SqlBool>> {
  await catchUp(database);
  const matches = holds(database, q);

  // Few matches are quickest to collect first. Many are quickest to meet while walking the cards in order.
  const { rows: found } = await database.read(async (db) => {
    const among = (await holdingAll(db, substringTerms(fold(q)), FEW_MATCHES)) ?? sql.table('ankimcp_search');
    return sql<{
      card_id: number;
    }>`select card_id from ${among} where ${matches} limit ${FEW_MATCHES}`.execute(db);
  });
  if (found.length === 0) return sql`false`;
  if (found.length < FEW_MATCHES)
    return sql`${sql.ref(column)} in (${sql.join(found.map((row) => row.card_id))})`;
  return sql`exists (select 1 from ankimcp_search where card_id = ${sql.ref(column)} and ${matches})`;
}

/** The cards that contain the most of these words, and among equals the shortest. */
export async function sharingMostWords(
  database: StoreDatabase,
  words: string[],
  limit: number,
): Promise<PlainCard[]> {
  if (words.length === 0) return [];
  await catchUp(database);
  const points = sql.join(
    words.map((word) => sql`case when ${holds(database, word)} then 1 else 0 end`),
    sql` + `,
  );
  return database.read(async (db) => {
    const among = await holdingMost(db, wordTerms(fold(words.join(' '))));
    const best = sql<number>`(select card_id from ${among} order by ${points} desc, length(text) limit ${limit})`;
    return db.selectFrom('cards').selectAll().where('card_id', 'in', best).execute();
  });
}

function holds(database: StoreDatabase, q: string): Expression<SqlBool> {
  // Not LIKE, which is six times slower in some builds of SQLite.
  const position = sql.raw(database.kind === 'sqlite' ? 'instr' : 'strpos');
  // A lone accent folds to nothing, which every card would contain.
  return sql`${position}(text, ${fold(q) || q}) > 0`;
}
