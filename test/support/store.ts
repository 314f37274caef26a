import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';

import type { Environment } from '../../src/config/settings';
import { Database } from '../../src/database/database';
import type { DatabaseLocation } from '../../src/database/location';
import { fixturePath, tempFolder } from './folders';
import { describePostgres, freshDatabase, queryPostgres } from './postgres';
import { startTestServer } from './server';

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export const afterTest = (cleanup: () => unknown) => void cleanups.push(cleanup);

export const newSqlite = async () => ({ kind: 'sqlite', file: join(tempFolder(), 'srs.db') }) as const;

export async function newPostgres() {
  const { url, drop } = await freshDatabase();
  afterTest(drop);
  return { kind: 'postgres', url } as const;
}

/** Runs the tests on each database. `newPlace` gives an empty one that lasts for the test. */
export function onBothDatabases(name: string, tests: (newPlace: () => Promise<DatabaseLocation>) => void) {
  describe(`${name} on SQLite`, () => tests(newSqlite));
  describePostgres(`${name} on Postgres`, () => tests(newPostgres));
}

export const variablesFor = (place: DatabaseLocation) =>
  place.kind === 'sqlite' ? { SRS_DB: place.file } : { SRS_DATABASE_URL: place.url };

/** A server on that database, until the test ends. */
export async function serve(place: DatabaseLocation, environment: Environment = {}) {
  const server = await startTestServer({ ...variablesFor(place), ...environment });
  afterTest(server.stop);
  return {
    ...server,

    add: async (front: string, back = 'answer'): Promise<number> =>
      (await server.call('add_card', { front, back })).card_id,
    fronts: async (tool: string, args?: object): Promise<string[]> =>
      (await server.call(tool, args)).cards.map((card: any) => card.front),
  };
}

/** Runs SQL on a connection of its own, as another program would. */
export async function query(place: DatabaseLocation, text: string): Promise<any[]> {
  const database = new Database(place);
  try {
    return (await database.read((db) => sql.raw(text).execute(db))).rows;
  } finally {
    await database.close();
  }
}

/** A few cards and reviews, as the last release of that format stored them. */
export async function fillWithFormat(format: 1 | 2, place: DatabaseLocation) {
  const fixture = fixturePath(`store-${format}`);
  if (place.kind === 'sqlite') copyFileSync(`${fixture}.db`, place.file);
  else await queryPostgres(place.url, readFileSync(`${fixture}.sql`, 'utf8'));
}
