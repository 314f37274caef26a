import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Database } from '../../database/database';
import type { Format } from '../../database/format';
import { UnavailableError } from '../../errors';
import type { Card, Review } from './card';

export interface Tables {
  cards: Card;
  /** Outlives its card, as Anki's log does, so that deleting a card breaks no streak. */
  ankimcp_reviews: Review & { card_id: number; ordinal: number };
  /** Each card's text as it is searched. Triggers set it to null whoever changes the card. */
  ankimcp_search: { card_id: number; text: string | null };
}

export type StoreDatabase = Database<Tables>;
export type Queries = Kysely<Tables>;

export const STORE_FORMAT: Format<Tables> = { name: 'store', migrations: [createVersion1] };

/** A time column in byte order. Most Postgres locales would put `:00.5+00:00` before `:00+00:00`. */
export function timeColumn(database: StoreDatabase, column: 'due' | 'created'): RawBuilder<string> {
  return database.kind === 'postgres' ? sql`${sql.ref(column)} collate "C"` : sql.ref(column);
}

/** The columns of `cards`, or none if it is not there yet. Refuses another application's table. */
export async function cardColumns(db: Queries, database: StoreDatabase): Promise<string[]> {
  const columns = await database.columnsOf(db, 'cards');
  const required = ['card_id', 'front', 'back', 'deck', 'fsrs', 'due', 'reps', 'created'];
  const missing = required.filter((column) => !columns.includes(column));
  if (columns.length > 0 && missing.length > 0) {
    throw new UnavailableError(
      `The \`cards\` table at ${database.place} belongs to another application: it has no ${missing.join(', ')}. ` +
        'It was left untouched. Set SRS_DB or SRS_DATABASE_URL to a database for the card store.',
    );
  }
  return columns;
}

async function createVersion1(db: Queries, database: StoreDatabase): Promise<void> {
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

    sql`create table ankimcp_reviews (
      card_id bigint not null, ordinal integer not null, reviewed_at bigint not null,
      rating integer not null, phase text not null, interval_seconds bigint not null,
      stability double precision, difficulty double precision, primary key (card_id, ordinal))`,
    sql`create index ankimcp_reviews_time on ankimcp_reviews (reviewed_at, phase, rating, card_id)`,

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
