import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../support/anki';
import { tempFolder } from '../../support/folders';
import { describePostgres } from '../../support/postgres';
import { startTestServer } from '../../support/server';
import { afterTest, newPostgres, query, serve } from '../../support/store';

// What DATABASE_URL does when no variable of our own names the store.

async function serveWith(env: Record<string, string>) {
  const server = await startTestServer({ TOOLSETS: 'store', SRS_DB: '', ...env });
  afterTest(server.stop);
  return { ...server, fronts: async () => (await server.call('list_cards')).cards.map(({ front }) => front) };
}

async function homeWithACard() {
  const ANKIMCP_HOME = tempFolder();
  await (await serveWith({ ANKIMCP_HOME })).call('add_card', { front: 'local', back: 'card' });
  return ANKIMCP_HOME;
}

test('SRS_DB wins, and DATABASE_URL is not even contacted', async () => {
  const SRS_DB = join(await homeWithACard(), 'srs.db');
  const DATABASE_URL = `postgres://ann@127.0.0.1:${await freePort()}/shop`;
  expect(await (await serveWith({ SRS_DB, DATABASE_URL })).fronts()).toEqual(['local']);
});

test.each(['mysql://ann@127.0.0.1/shop', 'file:./dev.db'])('%s is not ours', async (DATABASE_URL) => {
  const server = await serveWith({ ANKIMCP_HOME: await homeWithACard(), DATABASE_URL });
  expect(await server.fronts()).toEqual(['local']);
});

test('one that cannot be reached may hold the cards, so none goes elsewhere', async () => {
  const ANKIMCP_HOME = tempFolder();
  const DATABASE_URL = `postgres://ann:hunter2@127.0.0.1:${await freePort()}/shop`;
  const { call, fail } = await serveWith({ ANKIMCP_HOME, DATABASE_URL, TOOLSETS: 'store' });
  const error = await fail('add_card', { front: 'uno', back: 'one' });
  expect(error).toMatch(/DATABASE_URL.*set SRS_DB/);
  expect(error).not.toContain('hunter2');
  expect((await call('server_status')).store).toMatchObject({ reachable: false, problem: error });
  expect(existsSync(join(ANKIMCP_HOME, 'srs.db'))).toBe(false);
});

describePostgres('a Postgres database', () => {
  const TABLES =
    "select tablename from pg_tables where schemaname not in ('pg_catalog', 'information_schema')";

  test.each([
    'create table orders (id int)',
    'create table cards (id int, suit text)',
    'create schema shop; create table shop.orders (id int)',
  ])('of another project is left alone: %s', async (statement) => {
    const place = await newPostgres();
    for (const each of statement.split(';')) await query(place, each);
    const server = await serveWith({ DATABASE_URL: place.url });
    expect((await server.call('add_card', { front: 'uno', back: 'one' })).stored_in).toContain('srs.db');
    expect(await query(place, TABLES)).toHaveLength(1);
  });

  test('that is empty serves only while there is no local store', async () => {
    const place = await newPostgres();
    const withLocal = await serveWith({ ANKIMCP_HOME: await homeWithACard(), DATABASE_URL: place.url });
    expect(await withLocal.fronts()).toEqual(['local']);
    expect(await query(place, TABLES)).toEqual([]);

    await (await serveWith({ DATABASE_URL: place.url })).call('add_card', { front: 'uno', back: 'one' });
    expect(await query(place, 'select front from cards')).toEqual([{ front: 'uno' }]);
  });

  test('that holds a store serves, whatever else there is', async () => {
    const place = await newPostgres();
    await query(place, 'create table orders (id int)');
    await (await serve(place)).add('hosted');
    const server = await serveWith({ ANKIMCP_HOME: await homeWithACard(), DATABASE_URL: place.url });
    expect(await server.fronts()).toEqual(['hosted']);
  });
});
