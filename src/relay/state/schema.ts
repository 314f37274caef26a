import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from '../../config/home';
import type { Settings } from '../../config/settings';
import type { Database } from '../../database/database';
import { type Format, openDatabase } from '../../database/format';
import { describeGrants } from './format-2';

export interface Tables {
  relay_accounts: { id: string; email: string; password_hash: string; created_at: string };
  /** Everything that the OAuth server remembers: clients, grants, tokens and logins under way. */
  relay_records: {
    kind: string;
    id_hash: string;
    payload: string;
    account_id: string | null;
    grant_id: string | null;
    /** A second key: a device login's user code, or a session's uid. */
    alias: string | null;
    consumed_at: number | null;
    expires_at: number | null;
    /** Only for a grant: its `Details` as JSON, and its last use. */
    details: string | null;
    used_at: number | null;
  };
  relay_secrets: { name: string; value: string };
}
export type RelayDatabase = Database<Tables>;

const FORMAT: Format<Tables> = {
  name: 'relay',
  migrations: [
    async ({ schema }) => {
      await schema
        .createTable('relay_accounts')
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('email', 'text', (column) => column.notNull().unique())
        .addColumn('password_hash', 'text', (column) => column.notNull())
        .addColumn('created_at', 'text', (column) => column.notNull())
        .execute();
      await schema
        .createTable('relay_records')
        .addColumn('kind', 'text', (column) => column.notNull())
        .addColumn('id_hash', 'text', (column) => column.notNull())
        .addColumn('payload', 'text', (column) => column.notNull())
        .addColumn('account_id', 'text', (column) =>
          column.references('relay_accounts.id').onDelete('cascade'),
        )
        .addColumn('grant_id', 'text')
        .addColumn('alias', 'text')
        .addColumn('consumed_at', 'bigint')
        .addColumn('expires_at', 'bigint')
        .addPrimaryKeyConstraint('relay_records_key', ['kind', 'id_hash'])
        .execute();
      for (const column of ['account_id', 'grant_id', 'alias', 'expires_at']) {
        await schema.createIndex(`relay_records_${column}`).on('relay_records').column(column).execute();
      }
      await schema
        .createTable('relay_secrets')
        .addColumn('name', 'text', (column) => column.primaryKey())
        .addColumn('value', 'text', (column) => column.notNull())
        .execute();
    },
    describeGrants,
  ],
};

export async function openRelayDatabase(settings: Settings): Promise<RelayDatabase> {
  const url = settings.relayDatabaseUrl;
  if (url !== undefined) return openDatabase({ kind: 'postgres', url }, FORMAT);

  const file = join(await homeFolder(settings), 'relay.db');
  // Made here because SQLite would let everyone read it, and the folder may not be one that we made.
  await writeFile(file, '', { flag: 'a', mode: 0o600 });
  return openDatabase({ kind: 'sqlite', file }, FORMAT);
}
