import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, sql, type Transaction } from 'kysely';
import { LostReplyError } from '../errors';
import { explain, isBusy, isDisconnect } from './failures';
import { describeLocation, type DatabaseLocation } from './location';
import { POOL_SIZE, postgresDialect } from './postgres';
import { sqliteDialect } from './sqlite';

const LOCK_WAIT_MS = 30_000;

/**
 * One SQLite or Postgres database, connected on first use.
 *
 * Work that met a lock or a dead connection is rolled back and run again, so it must do nothing but query.
 */
export class Database<Tables> {
  readonly kind: DatabaseLocation['kind'];
  /** Where it lives, without a password. */
  readonly place: string;
  private readonly kysely: Kysely<Tables>;

  constructor(location: DatabaseLocation) {
    this.kind = location.kind;
    this.place = describeLocation(location);
    const dialect = location.kind === 'sqlite' ? sqliteDialect(location.file) : postgresDialect(location.url);
    this.kysely = new Kysely({ dialect });
  }

  read<T>(work: (db: Kysely<Tables>) => Promise<T>): Promise<T> {
    return this.withRetries(() => work(this.kysely));
  }

  /** One transaction. On SQLite it is the only writer; on Postgres, `lock` what it reads and then changes. */
  write<T>(work: (db: Transaction<Tables>) => Promise<T>): Promise<T> {
    return this.withRetries(() => this.transact(work));
  }

  /** Until this transaction ends, others that ask for the same name wait, on every server. */
  async lock(db: Kysely<Tables>, name: string): Promise<void> {
    if (this.kind === 'sqlite') return;
    await sql`select pg_advisory_xact_lock(hashtext(${`ankimcp ${name}`}))`.execute(db);
  }

  /** The table's column names, or none if there is no such table. */
  async columnsOf(db: Kysely<Tables>, table: string): Promise<string[]> {
    const query =
      this.kind === 'sqlite'
        ? sql<{ name: string }>`select name from pragma_table_info(${table})`
        : sql<{ name: string }>`
            select attname as name from pg_attribute
            where attnum > 0 and not attisdropped and attrelid in
              (select oid from pg_class where relname = ${table} and pg_table_is_visible(oid))`;
    const { rows } = await query.execute(db);
    return rows.map((row) => row.name);
  }

  close(): Promise<void> {
    return this.kysely.destroy();
  }

  private async transact<T>(work: (db: Transaction<Tables>) => Promise<T>): Promise<T> {
    let committing = false;
    try {
      return await this.kysely.transaction().execute(async (db) => {
        const result = await work(db);
        committing = true;
        return result;
      });
    } catch (error) {
      if (!committing || this.kind === 'sqlite' || isBusy(error)) throw error;
      throw new LostReplyError(
        `The database at ${this.place} did not confirm the change, so it may or may not have been saved. ` +
          'Look before repeating it.',
      );
    }
  }

  private async withRetries<T>(attempt: () => Promise<T>): Promise<T> {
    const deadline = Date.now() + LOCK_WAIT_MS;
    let disconnects = 0;
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        // After a restart, every connection in the pool may be dead.
        const reconnect = isDisconnect(error) && disconnects++ < POOL_SIZE;
        const wait = isBusy(error) && Date.now() < deadline;
        if (!reconnect && !wait) throw explain(error, this.place);
        await sleep(10 + Math.random() * 40);
      }
    }
  }
}
