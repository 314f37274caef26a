import { sql } from 'kysely';
import { cardColumns, type Queries, type StoreDatabase, timeColumn } from './tables';

/** srs-mcp's table, with indexes, a review log and the text that is searched. */
export async function createVersion1(db: Queries, database: StoreDatabase): Promise<void> {
  const columns = await cardColumns(db, database);
  const isSqlite = database.kind === 'sqlite';
  const id = sql.raw(isSqlite ? 'INTEGER' : 'BIGINT');
  const due = timeColumn(database, 'due');

  const statements = [
    sql`create table if not exists cards (
      card_id ${id} primary key, front TEXT not null, back TEXT not null,
      deck TEXT not null default 'default', fsrs TEXT not null, due TEXT not null,
      reps INTEGER not null default 0, created TEXT not null)`,
    // srs-mcp had no such column before 0.2.0.
    ...(columns.includes('suspended')
      ? []
      : [sql`alter table cards add suspended INTEGER not null default 0`]),
    sql`create index ankimcp_cards_due on cards (suspended, ${due}, card_id)`,
    sql`create index ankimcp_cards_created on cards (${timeColumn(database, 'created')}, card_id)`,
    sql`create index ankimcp_cards_deck on cards (deck, suspended, ${due}, reps)`,
    // A Postgres B-tree refuses long text.
    sql`create index ankimcp_cards_front on cards ${sql.raw(isSqlite ? '' : 'using hash')} (front)`,

    sql`create table if not exists ankimcp_reviews (
      card_id bigint not null, ordinal integer not null, reviewed_at bigint not null,
      rating integer not null, phase text not null, interval_seconds bigint not null,
      stability double precision, difficulty double precision, primary key (card_id, ordinal))`,
    sql`create index if not exists ankimcp_reviews_time on ankimcp_reviews (reviewed_at, phase, rating, card_id)`,

    sql`create table ankimcp_search (card_id ${id} primary key, text text)`,
    sql`create index ankimcp_search_stale on ankimcp_search (card_id) where text is null`,
    ...(isSqlite ? SQLITE_TRIGGERS : POSTGRES_TRIGGERS),
    sql`insert into ankimcp_search (card_id) select card_id from cards`,
  ];
  for (const statement of statements) await statement.execute(db);
}

// These run inside srs-mcp too, so they use nothing but plain SQL.
const MARK_STALE = sql`
  insert into ankimcp_search (card_id) values (new.card_id) on conflict (card_id) do update set text = null`;
const FORGET = sql`delete from ankimcp_search where card_id = old.card_id`;

const SQLITE_TRIGGERS = [
  sql`create trigger ankimcp_card_added after insert on cards begin ${MARK_STALE}; end`,
  sql`create trigger ankimcp_card_edited after update of front, back on cards begin ${MARK_STALE}; end`,
  sql`create trigger ankimcp_card_deleted after delete on cards begin ${FORGET}; end`,
];

const POSTGRES_TRIGGERS = [
  // Runs as its owner, since srs-mcp may connect as a user with rights to `cards` alone.
  sql`create function ankimcp_card_changed() returns trigger
    language plpgsql security definer set search_path from current as $$
    begin
      if tg_op = 'DELETE' then ${FORGET}; else ${MARK_STALE}; end if;
      return null;
    end $$`,
  sql`create trigger ankimcp_card_changed after insert or delete or update of front, back on cards
    for each row execute function ankimcp_card_changed()`,
];
