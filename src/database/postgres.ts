import { PostgresDialect, type Dialect } from 'kysely';
import type { Pool } from 'pg';
import { messageOf } from '../errors';
import { urlsToTry } from './postgres-tls';

export const POOL_SIZE = 5;

/** The server takes connections only with TLS, or only without. */
const WRONG_KIND = /does not support SSL|pg_hba\.conf/;

export function postgresDialect(url: string): Dialect {
  return new PostgresDialect({ pool: () => openPool(url) });
}

async function openPool(url: string): Promise<Pool> {
  const [first = url, second] = urlsToTry(url);
  const pool = await createPool(first);
  if (!second) return pool;
  try {
    (await pool.connect()).release();
    return pool;
  } catch (error) {
    await pool.end();
    if (!WRONG_KIND.test(messageOf(error))) throw error;
    return createPool(second);
  }
}

async function createPool(url: string): Promise<Pool> {
  const { default: pg } = await import('pg');
  // Ids, times and counts all fit a number; pg would give them as text.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);

  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: POOL_SIZE,
    connectionTimeoutMillis: 15_000,
    query_timeout: 60_000,
    keepAlive: true,
    allowExitOnIdle: true,
  });
  // A dropped connection also fails its query, or is replaced on the next. Unheard, it would end the process.
  const ignore = (): void => {};
  pool.on('error', ignore);
  pool.on('connect', (client) => client.on('error', ignore));
  return pool;
}
