import { PostgresDialect, type Dialect } from 'kysely';
import type { Pool } from 'pg';

export const POOL_SIZE = 5;

export function postgresDialect(url: string): Dialect {
  return new PostgresDialect({ pool: () => createPool(url) });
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
