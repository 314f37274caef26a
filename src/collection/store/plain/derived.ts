import { sql } from 'kysely';
import { lockFormats } from '../../../database/format';
import { cardColumns, NO_SLOT, type Queries, type StoreDatabase, type Tables } from '../tables';

// srs-mcp's table, and what watches it. The triggers run inside srs-mcp too, so they use nothing but plain SQL.

/** With those that earlier formats had. */
const DERIVED = {
  table: ['search', 'terms', 'totals', 'changed'],
  index: ['cards_due', 'cards_created', 'cards_deck', 'cards_front'],
  trigger: [
    ...['card_added', 'card_edited', 'card_changed', 'card_deleted'],
    ...['count_added', 'count_changed', 'count_deleted', 'unindex'],
  ],
  function: ['card_changed', 'count', 'unindex'],
};

const mark = (id: string): string =>
  `insert into ankimcp_changed values (${id}) on conflict (card_id) do nothing;`;
const UNINDEX = `insert into ankimcp_search (card_id) values (new.card_id)
  on conflict (card_id) do update set text = null, slot = ${NO_SLOT};`;
// Totals are only appended to, so that on Postgres no writer waits for another.
const COUNT_IN = 'insert into ankimcp_totals values (new.deck, 1, new.suspended, new.reps);';
const COUNT_OUT = 'insert into ankimcp_totals values (old.deck, -1, -old.suspended, -old.reps);';

const TRIGGERS = [
  { name: 'card_added', event: 'insert', body: mark('new.card_id') + UNINDEX + COUNT_IN },
  { name: 'card_changed', event: 'update', body: mark('old.card_id') + mark('new.card_id') },
  { name: 'card_edited', event: 'update of front, back', body: UNINDEX },
  { name: 'count_changed', event: 'update of deck, suspended, reps', body: COUNT_OUT + COUNT_IN },
  {
    name: 'card_deleted',
    event: 'delete',
    body: `${mark('old.card_id')} delete from ankimcp_search where card_id = old.card_id; ${COUNT_OUT}`,
  },
];

export async function createCards(db: Queries, database: StoreDatabase): Promise<void> {
  const columns = await cardColumns(db, database);
  await runAll(db, [
    `create table if not exists cards (
      card_id ${idType(database)} primary key, front TEXT not null, back TEXT not null,
      deck TEXT not null default 'default', fsrs TEXT not null, due TEXT not null,
      reps INTEGER not null default 0, created TEXT not null)`,
    // srs-mcp had no such column before 0.2.0.
    ...(columns.includes('suspended') ? [] : ['alter table cards add suspended INTEGER not null default 0']),
  ]);
}

/** Makes it all afresh, and marks every card as changed. */
export async function derive(db: Queries, database: StoreDatabase): Promise<void> {
  const isSqlite = database.kind === 'sqlite';
  const [id, inBytes] = [idType(database), isSqlite ? '' : 'collate "C"'];
  const dropAll = (what: string, names: string[], how = ''): string[] =>
    names.map((name) => `drop ${what} if exists ankimcp_${name} ${how}`);
  await runAll(db, [
    ...(isSqlite
      ? dropAll('trigger', DERIVED.trigger)
      : dropAll('function', [...DERIVED.function, ...DERIVED.trigger, 'emptied'], 'cascade')),
    ...dropAll('index', DERIVED.index),
    ...dropAll('table', DERIVED.table),
    `create index ankimcp_cards_created on cards (created ${inBytes}, card_id)`,
    `create index ankimcp_cards_deck on cards (deck, created ${inBytes}, card_id)`,
    // A Postgres B-tree refuses long text.
    `create index ankimcp_cards_front on cards ${isSqlite ? '' : 'using hash'} (front)`,
    `create table ankimcp_search (card_id ${id} primary key, text text, slot bigint not null default ${NO_SLOT})`,
    'insert into ankimcp_search (card_id) select card_id from cards',
    'create index ankimcp_search_stale on ankimcp_search (card_id) where text is null',
    'create index ankimcp_search_slot on ankimcp_search (slot)',
    `create table ankimcp_terms (
      term text ${inBytes} not null, first bigint not null, holders integer not null, gaps text not null)`,
    'create index ankimcp_terms_term on ankimcp_terms (term, first, holders)',
    `create table ankimcp_totals (
      deck text not null, cards bigint not null, suspended bigint not null, reps bigint not null)`,
    'insert into ankimcp_totals select deck, count(*), sum(suspended), sum(reps) from cards group by deck',
    `create table ankimcp_changed (card_id ${id} primary key)`,
    'insert into ankimcp_changed select card_id from cards union select id from ankimcp_cards',
    ...(isSqlite ? TRIGGERS.map(sqliteTrigger) : [...TRIGGERS, EMPTIED].flatMap(postgresTrigger)),
  ]);
}

const EMPTIED = {
  name: 'emptied',
  event: 'truncate',
  body: `delete from ankimcp_totals; delete from ankimcp_search;
    insert into ankimcp_changed select id from ankimcp_cards on conflict do nothing;`,
};

function sqliteTrigger({ name, event, body }: typeof EMPTIED): string {
  return `create trigger ankimcp_${name} after ${event} on cards begin ${body} end`;
}

/** It runs as its owner, since srs-mcp may connect as a user with rights to `cards` alone. */
function postgresTrigger({ name, event, body }: typeof EMPTIED): string[] {
  return [
    `create function ankimcp_${name}() returns trigger language plpgsql security definer set search_path from current
      as $$ begin ${body} return null; end $$`,
    `create trigger ankimcp_${name} after ${event} on cards for each ${event === 'truncate' ? 'statement' : 'row'}
      execute function ankimcp_${name}()`,
  ];
}

/**
 * Derives everything afresh if `cards` has changed unseen. Dropping the table takes its triggers with it,
 * srs-mcp makes a new one without a word, and a restore from a dump may fire none.
 */
export async function rebuildIfStale(database: StoreDatabase): Promise<void> {
  if (await database.read((db) => isInStep(db, database))) return;
  await database.write(async (db) => {
    await lockFormats<Tables>(db, database);
    if (await isInStep(db, database)) return;
    await createCards(db, database);
    await derive(db, database);
  });
}

async function isInStep(db: Queries, { kind }: StoreDatabase): Promise<boolean> {
  const isWatched =
    kind === 'sqlite'
      ? sql`select 1 from sqlite_master where tbl_name = 'cards' and name = 'ankimcp_card_changed'`
      : sql`select 1 from pg_trigger where tgrelid = to_regclass('cards') and tgname = 'ankimcp_card_changed'`;
  const isCounted = sql`select 1 where (select count(*) from cards) = (select coalesce(sum(cards), 0) from ankimcp_totals)`;
  for (const check of [isWatched, isCounted]) if ((await check.execute(db)).rows.length === 0) return false;
  return true;
}

/** Only SQLite's own spelling makes a key the row's id. */
export const idType = ({ kind }: StoreDatabase): string => (kind === 'sqlite' ? 'INTEGER' : 'BIGINT');

export async function runAll(db: Queries, statements: string[]): Promise<void> {
  for (const statement of statements) await sql.raw(statement).execute(db);
}
