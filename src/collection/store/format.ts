import { randomInt } from 'node:crypto';
import { chunk, difference, groupBy } from 'es-toolkit';
import { sql } from 'kysely';
import type { Format } from '../../database/format';
import { LOG_TYPE } from '../actions/planning';
import { DEFAULT_DECK_ID, DEFAULT_PRESET_ID } from '../decks';
import { DEFAULT_DECK, newDeck } from './decks';
import { logOfOld, type OldReview } from './old-reviews';
import { absorbChanges } from './plain/absorb';
import { createCards, derive, idType, runAll } from './plain/derived';
import { Session } from './session';
import { STOCK_IDS, STOCK_TYPES } from './stock';
import type { Card, Queries, StoreDatabase, Tables } from './tables';

/** Formats 1 and 2 kept plain cards alone, and this takes either. */
export const STORE_FORMAT: Format<Tables> = {
  name: 'store',
  migrations: [createCards, () => Promise.resolve(), upgradeToVersion3],
};

const CARDS_PER_STEP = 5000;

const numbers = (names: string): string => names.replace(/\w+/g, '"$&" bigint not null');

/** Every row of `cards` stays as it is, and becomes a card of a note. */
async function upgradeToVersion3(db: Queries, database: StoreDatabase): Promise<void> {
  const isSqlite = database.kind === 'sqlite';
  const id = `id ${idType(database)} primary key`;
  await createCards(db, database);
  if (!isSqlite) await runAll(db, ['lock table cards in exclusive mode']);
  await runAll(db, [
    `create table ankimcp_state (${numbers('revision, last_id, position')}, buried_on bigint, weights text not null)`,
    'create table ankimcp_catalogue (kind text not null, id bigint not null, value text not null, primary key (kind, id))',
    `create table ankimcp_notes (${id}, ${numbers('mid, mod, csum')},
      guid text not null, tags text not null, sfld text not null, flds text not null)`,
    `create table ankimcp_cards (${id},
      ${numbers('nid, did, ord, type, queue, due, ivl, factor, reps, lapses, left, flags, front_sum, back_sum')},
      stability double precision, difficulty double precision, position bigint, reviewed bigint,
      due_time text not null, created text not null)`,
    `create table ankimcp_log (${numbers('id, cid, ease, ivl, lastIvl, factor, time, type')}, primary key (cid, id))`,
    `create table ankimcp_deleted (${id})`,
    'create table ankimcp_tags (name text primary key)',
    `create table ankimcp_media (name text primary key, digest text not null, bytes ${isSqlite ? 'blob' : 'bytea'} not null)`,
  ]);
  await derive(db, database);

  const state = { revision: randomInt(2 ** 47), last_id: 0, position: 1, buried_on: null, weights: '[]' };
  const options = { storeRetention: 0.9, storeNewPerDay: undefined };
  const session = new Session(db, database, options, state, await Session.readCatalogue(db));
  await session.list('decks', newDeck(DEFAULT_DECK_ID, DEFAULT_DECK));
  await session.list('presets', { id: DEFAULT_PRESET_ID });
  for (const type of STOCK_TYPES) await session.list('types', type);
  await absorbChanges(session);

  const upgrades = {
    ankimcp_reviews: upgradeReviews,
    ankimcp_siblings: joinReverses,
    ankimcp_options: takeWeights,
  };
  for (const [table, upgrade] of Object.entries(upgrades)) {
    if ((await database.columnsOf(db, table)).length === 0) continue;
    await upgrade(session);
    await runAll(db, [`drop table ${table}`]);
  }
  await db.insertInto('ankimcp_state').values(state).execute();
  await runAll(db, [
    'delete from ankimcp_changed',
    'create index ankimcp_notes_csum on ankimcp_notes (csum)',
    'create index ankimcp_cards_note on ankimcp_cards (nid)',
    'create index ankimcp_cards_queue on ankimcp_cards (queue, due, id, did)',
    'create index ankimcp_cards_deck_queue on ankimcp_cards (did, queue, due, id)',
    'create index ankimcp_log_time on ankimcp_log (id, ease, type, "lastIvl", factor, cid)',
    ...(isSqlite ? [] : ['analyze ankimcp_cards, ankimcp_notes, ankimcp_log']),
  ]);
}

async function upgradeReviews(session: Session): Promise<void> {
  const reviewed = await session.ids(sql`select distinct card_id as id from ankimcp_reviews`);
  for (const ids of chunk(reviewed, CARDS_PER_STEP)) {
    const query = sql`select * from ankimcp_reviews where ${session.among('card_id', ids)} order by ordinal`;
    const byCard = groupBy(
      await session.rows<OldReview & { card_id: number }>(query),
      ({ card_id }) => card_id,
    );
    await session.put(
      'ankimcp_log',
      ids.flatMap((id) => logOfOld(id, byCard[id] ?? [])),
    );
    // The log of a deleted card must not become a new one's.
    await session.put(
      'ankimcp_deleted',
      difference(ids, [...(await session.cards(ids)).keys()]).map((id) => ({ id })),
    );
  }
  await session.rows(sql`update ankimcp_cards set lapses = (
    select count(*) from ankimcp_log where cid = ankimcp_cards.id and ankimcp_log.type = ${LOG_TYPE.review} and ease = 1)`);
}

/** Two cards of one entry that still mirror each other become one note. */
async function joinReverses(session: Session): Promise<void> {
  const pairs = await session.rows<{ first: number; second: number }>(sql`
    select min(card_id) as first, max(card_id) as second from ankimcp_siblings join cards using (card_id)
    group by entry having count(*) = 2`);
  for (const some of chunk(pairs, CARDS_PER_STEP)) {
    const cards = await session.cards(some.flatMap(({ first, second }) => [first, second]));
    const joined = some
      .map(({ first, second }) => [cards.get(first), cards.get(second)] as [Card, Card])
      .filter(([a, b]) => a.front_sum === b.back_sum && a.back_sum === b.front_sum);
    await session.put(
      'ankimcp_cards',
      joined.map(([{ nid }, reverse]) => ({ ...reverse, nid, ord: 1 })),
    );
    await session.remove(
      'ankimcp_notes',
      'id',
      joined.map(([, { nid }]) => nid),
    );
    const notes = session.among(
      'id',
      joined.map(([{ nid }]) => nid),
    );
    await session.rows(sql`update ankimcp_notes set mid = ${STOCK_IDS.reversed} where ${notes}`);
  }
}

async function takeWeights(session: Session): Promise<void> {
  const [row] = await session.rows<{ value: string }>(
    sql`select value from ankimcp_options where name = 'weights'`,
  );
  if (row) session.state.weights = row.value;
}
