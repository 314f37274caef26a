import { sql } from 'kysely';
import type { Queries, StoreDatabase, Tables } from '../tables';

/** With this many rows more than decks, the cards are counted afresh. */
const MAX_LOOSE_ROWS = 2000;

export type DeckTotals = Tables['ankimcp_totals'];

/** Each deck that has cards. */
export async function totalsByDeck(database: StoreDatabase): Promise<DeckTotals[]> {
  let decks = await database.read(addUp);
  const loose = decks.reduce((rows, deck) => rows + deck.parts - 1, 0);
  if (loose > MAX_LOOSE_ROWS || (await isMiscounted(database))) {
    await database.write((db) => recount(db, database));
    decks = await database.read(addUp);
  }
  return decks.filter((deck) => deck.cards > 0);
}

function addUp(db: Queries): Promise<(DeckTotals & { parts: number })[]> {
  return db
    .selectFrom('ankimcp_totals')
    .select(({ fn }) => [
      'deck',
      fn.sum<number>('cards').as('cards'),
      fn.sum<number>('suspended').as('suspended'),
      fn.sum<number>('reps').as('reps'),
      fn.countAll<number>().as('parts'),
    ])
    .groupBy('deck')
    .execute();
}

/** SQLite's `insert or replace` removes a row without firing a trigger. */
async function isMiscounted(database: StoreDatabase): Promise<boolean> {
  if (database.kind !== 'sqlite') return false;
  const differs = sql`select 1 where (select count(*) from cards) <> (select total(cards) from ankimcp_totals)`;
  return (await database.read((db) => differs.execute(db))).rows.length > 0;
}

async function recount(db: Queries, database: StoreDatabase): Promise<void> {
  await database.lock(db, 'totals');
  const clear = sql`delete from ankimcp_totals`;
  const fill = sql`insert into ankimcp_totals
    select deck, count(*), sum(suspended), sum(reps) from cards group by deck`;
  // On Postgres, only what is one statement sees the two tables at one moment.
  const statements = database.kind === 'sqlite' ? [clear, fill] : [sql`with cleared as (${clear}) ${fill}`];
  for (const statement of statements) await statement.execute(db);
}
