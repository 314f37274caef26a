import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DatabaseLocation } from '../../src/database/location';
import { describePostgres, freshDatabase } from '../support/postgres';

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export const afterTest = (cleanup: () => unknown) => void cleanups.push(cleanup);

export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'ankimcp-store-'));
  afterTest(() => rm(folder, { recursive: true }));
  return folder;
}

export async function newSqlite() {
  return { kind: 'sqlite', file: join(await temporaryFolder(), 'srs.db') } as const;
}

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
