import { type RawBuilder, sql } from 'kysely';
import { lockFormats } from '../../database/format';
import { STORE_FORMAT } from './format';
import type { Queries, StoreDatabase, Tables } from './tables';

// All that the migrations derive from `cards`. The review log, the siblings and the options are not.
const TABLES = ['search', 'terms', 'totals'];
const INDEXES = ['cards_due', 'cards_created', 'cards_deck', 'cards_front'];
const SQLITE_TRIGGERS = [
  ...['card_added', 'card_edited', 'card_deleted'],
  ...['count_added', 'count_changed', 'count_deleted', 'unindex'],
];
const POSTGRES_FUNCTIONS = ['card_changed', 'count', 'unindex'];

/**
 * Derives everything afresh if `cards` has changed unseen. Dropping the table takes its triggers with it,
 * srs-mcp makes a new one without a word, and a restore from a dump may fire none.
 */
export async function rebuildIfStale(database: StoreDatabase): Promise<void> {
  if (await database.read((db) => isInStep(db, database))) return;
  await database.write(async (db) => {
    await lockFormats<Tables>(db, database);
    if (await isInStep(db, database)) return;
    const statements = [
      ...(database.kind === 'sqlite'
        ? dropAll('trigger', SQLITE_TRIGGERS)
        : dropAll('function', POSTGRES_FUNCTIONS, 'cascade')),
      ...dropAll('index', INDEXES),
      ...dropAll('table', TABLES),
    ];
    for (const statement of statements) await statement.execute(db);
    for (const migration of STORE_FORMAT.migrations) await migration(db, database);
  });
}

async function isInStep(db: Queries, { kind }: StoreDatabase): Promise<boolean> {
  const isWatched =
    kind === 'sqlite'
      ? sql`select 1 from sqlite_master where tbl_name = 'cards' and name = 'ankimcp_unindex'`
      : sql`select 1 from pg_trigger where tgrelid = to_regclass('cards') and tgname = 'ankimcp_unindex'`;
  const isCounted = sql`select 1
    where (select count(*) from cards) = (select coalesce(sum(cards), 0) from ankimcp_totals)`;
  for (const check of [isWatched, isCounted]) if ((await check.execute(db)).rows.length === 0) return false;
  return true;
}

function dropAll(what: string, names: string[], how = ''): RawBuilder<unknown>[] {
  return names.map((name) => sql.raw(`drop ${what} if exists ankimcp_${name} ${how}`));
}
