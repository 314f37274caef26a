// npm run bench:store -- [--peer path/to/srs-mcp] [--cards 100000] [--postgres URL-of-a-server]
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sql } from 'kysely';
import { Database } from '../src/database/database';
import type { DatabaseLocation } from '../src/database/location';

import { MAX_UNINDEXED } from '../src/collection/store/plain/indexing';
import { NO_SLOT, type PlainCard, type Queries, type Tables } from '../src/collection/store/tables';
import { fsrsColumn, timestamp } from '../src/collection/store/schedule';
import { spawnAnkimcp, spawnServer, type Server } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, timed } from './support/timing';

const { values: options } = parseArgs({
  options: {
    peer: { type: 'string' },
    cards: { type: 'string', default: '100000' },
    postgres: { type: 'string' },
  },
});
const CARDS = Number(options.cards);
const DAY = 86_400_000;
const NOW = Date.now();
const FIRST_ID = NOW - 400 * DAY;
const BATCH = 2000;
const IMPORTED = 10_000;
const TOPICS = [
  'Spanish',
  'Anatomy',
  'Chemistry',
  'History',
  'Geography',
  'Music',
  'Law',
  'Botany',
  'Physics',
];

const WARNED = 'add_card, warned of a similar card';

const CASES: [label: string, tool: string, args: (round: number) => Record<string, unknown>][] = [
  ['due_cards', 'due_cards', () => ({})],
  ['search, one match', 'list_cards', (round) => ({ q: `term ${round * 37} mean` })],
  ['search, 1 card in 9', 'list_cards', () => ({ q: 'anatomy' })],
  ['due_cards with q', 'due_cards', () => ({ q: 'anatomy' })],
  ['list_cards', 'list_cards', () => ({})],
  ['stats', 'stats', () => ({})],
  ['grade_card', 'grade_card', (round) => ({ card_id: FIRST_ID + round * 13, rating: 'good' })],
  ['add_card', 'add_card', (round) => ({ front: `New question no${round}`, back: 'answer' })],
  [WARNED, 'add_card', (round) => reworded(card(round * 41))],
];

/** A tenth of the cards are due, and one in fifty is suspended. */
function card(n: number): PlainCard {
  const due = NOW + (((n * 7919) % 1000) / 10 - 10.05) * DAY + n;
  const times = { due: timestamp(new Date(due)), last_review: timestamp(new Date(NOW - 20 * DAY)) };
  return {
    card_id: FIRST_ID + n,
    front: `${TOPICS[n % TOPICS.length]}: what does the term ${n} mean in its usual sense?`,
    back: `Definition ${(n * 31).toString(36)}`,
    deck: 'default',
    fsrs: fsrsColumn(FIRST_ID + n, { state: 2, step: null, stability: 30, difficulty: 5, ...times }),
    due: times.due,
    reps: 1,
    created: timestamp(new Date(FIRST_ID + n)),
    suspended: n % 50 === 49 ? 1 : 0,
  };
}

function reworded({ front, back }: PlainCard): Record<string, string> {
  return {
    front: front.replace(/what does (.*) mean in its usual sense/, 'what is the usual sense of $1'),
    back,
  };
}

async function using(
  location: DatabaseLocation,
  work: (database: Database<Tables>) => Promise<unknown>,
): Promise<void> {
  const database = new Database<Tables>(location);
  await work(database).finally(() => database.close());
}

/** A database as srs-mcp would have left it. */
function fill(location: DatabaseLocation): Promise<void> {
  return using(location, (database) =>
    database.write(async (db) => {
      await sql`create table cards (
        card_id ${sql.raw(location.kind === 'sqlite' ? 'INTEGER' : 'BIGINT')} primary key, front text not null,
        back text not null, deck text not null default 'default', fsrs text not null, due text not null,
        reps integer not null default 0, created text not null, suspended integer not null default 0)`.execute(
        db,
      );
      for (let start = 0; start < CARDS; start += BATCH) {
        const cards = Array.from({ length: Math.min(BATCH, CARDS - start) }, (_, i) => card(start + i));
        await db.insertInto('cards').values(cards).execute();
      }
    }),
  );
}

/** One review a card, over an unbroken year, so that `stats` has a log to read. */
function logReviews(location: DatabaseLocation): Promise<void> {
  const insert = sql`insert into ankimcp_log
    select ${sql.lit(NOW)} - card_id % 365 * ${sql.lit(DAY)}, card_id, 1 + card_id % 4, 30, 20, 544, 5000, 1 from cards`;
  return using(location, (database) => database.write((db) => insert.execute(db)));
}

/** What autovacuum would have done long before a real database grew this large. */
async function settle(location: DatabaseLocation): Promise<void> {
  if (location.kind === 'postgres') await administer(location.url, 'vacuum analyze');
}

function administer(url: string, statement: string): Promise<void> {
  return using({ kind: 'postgres', url }, (database) =>
    database.read((db) => sql.raw(statement).execute(db)),
  );
}

const cleanups: (() => Promise<unknown>)[] = [];

async function filledDatabase(
  folder: string,
): Promise<{ location: DatabaseLocation; env: Record<string, string> }> {
  const name = `bench_${randomUUID().replaceAll('-', '')}`;
  const server = options.postgres;
  let location: DatabaseLocation = { kind: 'sqlite', file: join(folder, `${name}.db`) };
  if (server) {
    await administer(server, `create database ${name}`);
    cleanups.push(() => administer(server, `drop database ${name} with (force)`));
    location = { kind: 'postgres', url: Object.assign(new URL(server), { pathname: name }).href };
  }
  await fill(location);
  await settle(location);
  return {
    location,
    env: location.kind === 'sqlite' ? { SRS_DB: location.file } : { SRS_DATABASE_URL: location.url },
  };
}

async function measure(servers: Server[]): Promise<string[][]> {
  const rows: string[][] = [];
  for (const [label, tool, args] of CASES) {
    if (tool.endsWith('_cards')) {
      const answers = await Promise.all(
        servers.map(async (server) => JSON.parse(await server.call(tool, args(0)))),
      );
      assert.ok(answers[0].length > 0, `${label} found nothing`);
      // The peer orders the reviews of one day by their time, which we leave out of account.
      const compared = answers.map((cards) => (tool === 'due_cards' ? cards.length : cards));
      assert.deepEqual(compared[0], compared.at(-1), `${label} differs from the peer's`);
    }
    const [ours, peer] = await interleavedMedians(
      servers.map((server, index) => async (round) => {
        const reply = await server.call(tool, args(round));
        if (label === WARNED && index === 0)
          assert.match(reply, new RegExp(`"similar":.*${FIRST_ID + round * 41}`));
      }),
    );
    rows.push([
      label,
      milliseconds(ours!),
      peer ? milliseconds(peer) : '',
      peer ? (ours! / peer).toFixed(2) : '',
    ]);
  }
  return rows;
}

/** A search indexes only for so long, and leaves the rest to the next. */
function finishIndex(server: Server, location: DatabaseLocation): Promise<void> {
  const waiting = (db: Queries): Promise<unknown[]> =>
    db
      .selectFrom('ankimcp_search')
      .select('card_id')
      .where('slot', '=', NO_SLOT)
      .limit(MAX_UNINDEXED)
      .execute();
  return using(location, async (database) => {
    while ((await database.read(waiting)).length === MAX_UNINDEXED)
      await server.call('list_cards', { q: 'law' });
  });
}

async function timeImport(server: Server, folder: string): Promise<number> {
  const path = join(folder, 'words.csv');
  await writeFile(path, Array.from({ length: IMPORTED }, (_, n) => `word ${n},meaning ${n}\n`).join(''));
  return timed(async () => {
    assert.equal(JSON.parse(await server.call('import_notes', { path, source: 'store' })).created, IMPORTED);
  });
}

async function main(): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'ankimcp-bench-'));
  cleanups.push(() => rm(folder, { recursive: true }));

  const { location, env } = await filledDatabase(folder);
  const ours = await spawnAnkimcp({ ...env, ANKIMCP_HOME: folder });
  const servers = [ours];
  if (options.peer) {
    const theirs = await filledDatabase(folder);
    const quiet = { FASTMCP_CHECK_FOR_UPDATES: 'off' };
    servers.push(await spawnServer(options.peer, [], { ...theirs.env, ...quiet, MCP_TRANSPORT: 'stdio' }));
  }
  cleanups.push(...servers.map((server) => server.close));

  const once = [
    ['migration, once', milliseconds(await timed(() => ours.call('due_cards'))), '', ''],
    ['first search, once', milliseconds(await timed(() => ours.call('list_cards', { q: 'law' }))), '', ''],
    ['the rest of the index, once', milliseconds(await timed(() => finishIndex(ours, location))), '', ''],
  ];
  await logReviews(location);
  await settle(location);

  const title = `${CARDS.toLocaleString('en')} cards on ${location.kind}, medians over stdio`;
  const rows = await measure(servers);
  once.push(['import of 10,000 rows', milliseconds(await timeImport(ours, folder)), '', '']);
  printTable(title, ['Call', 'ankimcp', 'srs-mcp', 'Share'], [...rows, ...once]);
}

void main().finally(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});
