import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import type { Settings } from '../../config/settings';
import type { DatabaseLocation } from '../../database/location';

/** Where the cards live. Looks without creating anything. */
export async function locateStore(settings: Settings): Promise<DatabaseLocation> {
  const { storeUrl, storeFile, databaseUrl = '', home } = settings;
  if (storeUrl !== undefined) return { kind: 'postgres', url: storeUrl.trim() };
  if (storeFile !== undefined) return { kind: 'sqlite', file: storeFile };

  const here = join(process.cwd(), 'srs.db');
  const local = { kind: 'sqlite', file: existsSync(here) ? here : join(home, 'srs.db') } as const;
  if (!/^\s*postgres(ql)?:/i.test(databaseUrl)) return local;

  // Many programs read DATABASE_URL, so it may have been set for another.
  const offered = { kind: 'postgres', url: databaseUrl.trim() } as const;
  const content = await (await import('./status')).contentOf(offered);
  if (content === 'store' || (content === 'nothing' && !existsSync(local.file))) return offered;
  new Logger('store').warn(
    `DATABASE_URL holds no card store, so the cards are in ${local.file}. To keep them in Postgres, set SRS_DATABASE_URL.`,
  );
  return local;
}
