import { type RawBuilder, sql } from 'kysely';
import { NO_SLOT, type Queries, type StoreDatabase, timeColumn } from './tables';

/** Siblings, fitted parameters, running totals and the index of terms. No row of `cards` changes. */
export async function upgradeToVersion2(db: Queries, database: StoreDatabase): Promise<void> {
  const isSqlite = database.kind === 'sqlite';
  const id = sql.raw(isSqlite ? 'INTEGER' : 'BIGINT');

  const statements = [
    // With `reps`, it tells new cards from the rest.
    sql`drop index ankimcp_cards_due`,
    sql`create index ankimcp_cards_due on cards (suspended, ${timeColumn(database, 'due')}, card_id, reps)`,

    sql`create table if not exists ankimcp_siblings (card_id ${id} primary key, entry bigint not null)`,
    sql`create index if not exists ankimcp_siblings_entry on ankimcp_siblings (entry)`,
    sql`create table if not exists ankimcp_options (name text primary key, value text not null)`,

    sql`alter table ankimcp_search add slot bigint not null default ${sql.lit(NO_SLOT)}`,
    sql`create index ankimcp_search_slot on ankimcp_search (slot)`,
    sql`create table ankimcp_terms (
      term text ${sql.raw(isSqlite ? '' : 'collate "C"')} not null, first bigint not null,
      holders integer not null, gaps text not null)`,
    sql`create index ankimcp_terms_term on ankimcp_terms (term, first, holders)`,

    sql`create table ankimcp_totals (
      deck text not null, cards bigint not null, suspended bigint not null, reps bigint not null)`,
    ...(isSqlite ? SQLITE_TRIGGERS : POSTGRES_TRIGGERS),
    sql`insert into ankimcp_totals select deck, count(*), sum(suspended), sum(reps) from cards group by deck`,
  ];
  for (const statement of statements) await statement.execute(db);
}

// These run inside srs-mcp too, so they use nothing but plain SQL. Totals are only appended to, so that on
// Postgres no writer waits for another.
const COUNT_IN = sql`insert into ankimcp_totals values (new.deck, 1, new.suspended, new.reps)`;
const COUNT_OUT = sql`insert into ankimcp_totals values (old.deck, -1, -old.suspended, -old.reps)`;
const COUNTED = sql`deck, suspended, reps`;

// A server of format 1 that is still running refreshes the text, but knows nothing of slots.
const UNINDEX = sql`update ankimcp_search set slot = ${sql.lit(NO_SLOT)} where card_id = new.card_id`;

const SQLITE_TRIGGERS = [
  sql`create trigger ankimcp_count_added after insert on cards begin ${COUNT_IN}; end`,
  sql`create trigger ankimcp_count_changed after update of ${COUNTED} on cards
    begin ${COUNT_OUT}; ${COUNT_IN}; end`,
  sql`create trigger ankimcp_count_deleted after delete on cards begin ${COUNT_OUT}; end`,
  sql`create trigger ankimcp_unindex after update of front, back on cards begin ${UNINDEX}; end`,
];

/** It runs as its owner, since srs-mcp may connect as a user with rights to `cards` alone. */
function triggerFunction(name: string, body: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`create function ${sql.id(name)}() returns trigger
    language plpgsql security definer set search_path from current as $$ begin ${body} return null; end $$`;
}

const POSTGRES_TRIGGERS = [
  triggerFunction(
    'ankimcp_count',
    sql`if tg_op in ('UPDATE', 'DELETE') then ${COUNT_OUT}; end if;
      if tg_op in ('UPDATE', 'INSERT') then ${COUNT_IN}; end if;
      if tg_op = 'TRUNCATE' then delete from ankimcp_totals; delete from ankimcp_search; end if;`,
  ),
  sql`create trigger ankimcp_count after insert or delete or update of ${COUNTED} on cards
    for each row execute function ankimcp_count()`,
  sql`create trigger ankimcp_count_emptied after truncate on cards execute function ankimcp_count()`,
  triggerFunction('ankimcp_unindex', sql`${UNINDEX};`),
  sql`create trigger ankimcp_unindex after update of front, back on cards
    for each row execute function ankimcp_unindex()`,
];
