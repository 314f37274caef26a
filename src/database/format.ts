import { sql, type Kysely, type Transaction } from 'kysely';
import { UnavailableError } from '../errors';
import { Database } from './database';
import type { DatabaseLocation } from './location';

export type Migration<Tables> = (db: Transaction<Tables>, database: Database<Tables>) => Promise<void>;

/** A set of tables with a version. Several formats can share one database. */
export interface Format<Tables> {
  /** Stored beside the version, so it never changes. */
  name: string;
  /** Version N is what the first N of these build. Append only. One that throws leaves nothing behind. */
  migrations: Migration<Tables>[];
}

const VERSIONS = 'ankimcp_formats';

/** Connects, and brings the format up to date. Safe when several servers do so at once. */
export async function openDatabase<Tables>(
  location: DatabaseLocation,
  format: Format<Tables>,
): Promise<Database<Tables>> {
  const database = new Database<Tables>(location);
  try {
    const version = await database.read((db) => storedVersion(db, database, format));
    if (version < format.migrations.length) await database.write((db) => migrate(db, database, format));
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Zero when the format is not there yet. Refuses a version newer than this release knows. */
export async function storedVersion<Tables>(
  db: Kysely<Tables>,
  database: Database<Tables>,
  format: Format<Tables>,
): Promise<number> {
  if ((await database.columnsOf(db, VERSIONS)).length === 0) return 0;
  const { rows } = await sql<{ version: number }>`
    select version from ${sql.table(VERSIONS)} where name = ${format.name}`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version > format.migrations.length) {
    throw new UnavailableError(
      `The database at ${database.place} has ${format.name} format ${version}, and this release reads up to ` +
        `${format.migrations.length}. It was left untouched. Update ankimcp to use it.`,
    );
  }
  return version;
}

/** Until this transaction ends, no other server changes what tables there are. */
export function lockFormats<Tables>(db: Kysely<Tables>, database: Database<Tables>): Promise<void> {
  return database.lock(db, VERSIONS);
}

async function migrate<Tables>(
  db: Transaction<Tables>,
  database: Database<Tables>,
  format: Format<Tables>,
): Promise<void> {
  await lockFormats(db, database);
  // Another server may have done it while this one waited.
  const version = await storedVersion(db, database, format);
  for (const migration of format.migrations.slice(version)) await migration(db, database);

  const versions = sql.table(VERSIONS);
  await sql`create table if not exists ${versions} (name text primary key, version integer not null)`.execute(
    db,
  );
  await sql`
    insert into ${versions} (name, version) values (${format.name}, ${format.migrations.length})
    on conflict (name) do update set version = excluded.version`.execute(db);
}
