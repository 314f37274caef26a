import { existsSync } from 'node:fs';
import { Database } from '../../database/database';
import { storedVersion } from '../../database/format';
import type { DatabaseLocation } from '../../database/location';
import { sqliteDriver } from '../../database/sqlite';
import { messageOf } from '../../errors';
import { STORE_FORMAT } from './format';
import { cardColumns, type Queries, type StoreDatabase, type Tables } from './tables';

export interface StoreStatus {
  kind: DatabaseLocation['kind'];
  /** A path, or a URL without its user and password. Absent when the URL cannot be read. */
  location?: string;
  reachable: boolean;
  /** Zero too when the database is yet to be created. */
  cards?: number;
  /** What is wrong, and the fix. */
  problem?: string;
}

/** Looks without creating or migrating anything, and never throws. */
export async function inspectStore(location: DatabaseLocation): Promise<StoreStatus> {
  let database: StoreDatabase | undefined;
  try {
    database = new Database<Tables>(location);
    const cards = await countIfPresent(database, location);
    return { kind: location.kind, location: database.place, reachable: true, cards };
  } catch (error) {
    return { kind: location.kind, location: database?.place, reachable: false, problem: messageOf(error) };
  } finally {
    await database?.close();
  }
}

async function countIfPresent(database: StoreDatabase, location: DatabaseLocation): Promise<number> {
  if (location.kind === 'sqlite' && !existsSync(location.file)) {
    // Throws when this Node could not create the file.
    sqliteDriver();
    return 0;
  }
  return database.read(async (db: Queries) => {
    await storedVersion(db, database, STORE_FORMAT);
    if ((await cardColumns(db, database)).length === 0) return 0;
    const counted = db.selectFrom('cards').select(db.fn.countAll<number>().as('count'));
    return (await counted.executeTakeFirstOrThrow()).count;
  });
}
