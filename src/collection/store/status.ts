import { existsSync } from 'node:fs';
import { sql } from 'kysely';
import { Database } from '../../database/database';
import { storedVersion } from '../../database/format';
import type { DatabaseLocation } from '../../database/location';
import { sqliteDriver } from '../../database/sqlite';
import { messageOf, UnavailableError } from '../../errors';
import { STORE_FORMAT } from './format';
import { cardColumns, missingColumns, type Queries, type StoreDatabase, type Tables } from './tables';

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

/** What the Postgres database that DATABASE_URL names holds. */
export async function contentOf(location: DatabaseLocation): Promise<'nothing' | 'store' | 'other'> {
  let database: StoreDatabase | undefined;
  try {
    const opened = (database = new Database<Tables>(location));
    return await opened.read(async (db) => {
      // Asked first, since another server may create the store between the two queries.
      const { rows } = await sql`
        select from pg_tables where schemaname not in ('pg_catalog', 'information_schema') limit 1`.execute(
        db,
      );
      if (rows.length === 0) return 'nothing';
      return missingColumns(await opened.columnsOf(db, 'cards')).length === 0 ? 'store' : 'other';
    });
  } catch (error) {
    throw new UnavailableError(
      `${messageOf(error)} DATABASE_URL names it, so it may hold the cards. If it is another program's, set SRS_DB to a file for them.`,
    );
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
