import { chunk } from 'es-toolkit';
import type { AdapterPayload } from 'oidc-provider';
import type { RelayDatabase, Tables } from './schema';
import { hash, now, TOKEN_KINDS } from './values';

const IDS_PER_QUERY = 500;

export interface Details {
  /** Chosen by the client. */
  name?: string;
  /** Where an assistant's tokens were sent. */
  redirectUri?: string;
  studyingOnly?: boolean;
}

/** One assistant or computer that an account has let in. To OAuth it is a grant. Times are in seconds. */
export interface Connection extends Details {
  id: string;
  clientId: string;
  createdAt: number;
  /** When an assistant last called, or a computer's tunnel was last open. Absent if never. */
  usedAt: number | undefined;
}

const COLUMNS = ['payload', 'details', 'used_at'] as const;
type Row = Pick<Tables['relay_records'], (typeof COLUMNS)[number]>;

export class Connections {
  constructor(private readonly database: RelayDatabase) {}

  async find(id: string): Promise<Connection | undefined> {
    const row = await this.database.read((db) =>
      db
        .selectFrom('relay_records')
        .select(COLUMNS)
        .where((where) => where.and({ kind: 'Grant', id_hash: hash(id) }))
        .executeTakeFirst(),
    );
    return row && connectionOf(row);
  }

  /** Those that still hold a token, newest first. */
  async list(accountId: string): Promise<Connection[]> {
    const [grants, tokens] = await this.database.read((db) => {
      const own = db.selectFrom('relay_records').where('account_id', '=', accountId);
      return Promise.all([
        own.select(COLUMNS).where('kind', '=', 'Grant').execute(),
        own
          .select('grant_id')
          .distinct()
          .where('kind', 'in', TOKEN_KINDS)
          .where('expires_at', '>', now())
          .execute(),
      ]);
    });
    const live = new Set(tokens.map((token) => token.grant_id));
    return grants
      .map(connectionOf)
      .filter(({ id }) => live.has(id))
      .sort((a, b) => b.createdAt - a.createdAt);
  }

  /** Those of the ids that have ended. */
  async ended(ids: string[]): Promise<Set<string>> {
    const ended = new Map(ids.map((id) => [hash(id), id]));
    for (const hashes of chunk([...ended.keys()], IDS_PER_QUERY)) {
      const rows = await this.database.read((db) =>
        db
          .selectFrom('relay_records')
          .select('id_hash')
          .where('kind', '=', 'Grant')
          .where('id_hash', 'in', hashes)
          .execute(),
      );
      for (const row of rows) ended.delete(row.id_hash);
    }
    return new Set(ended.values());
  }

  async describe(id: string, details: Details): Promise<void> {
    await this.update([id], { details: JSON.stringify(details) });
  }

  /** Notes that they are in use now. Details, if given, replace the earlier ones. */
  async markUsed(ids: string[], details?: Details): Promise<void> {
    await this.update(ids, { used_at: now(), details: details && JSON.stringify(details) });
  }

  /** Does nothing if it has ended already, or is another account's. */
  async end(accountId: string, id: string): Promise<void> {
    await this.database.write((db) =>
      db
        .deleteFrom('relay_records')
        .where('account_id', '=', accountId)
        .where((where) => where.or({ id_hash: hash(id), grant_id: id }))
        .execute(),
    );
  }

  private async update(ids: string[], values: Partial<Row>): Promise<void> {
    for (const hashes of chunk(ids.map(hash), IDS_PER_QUERY)) {
      await this.database.write((db) =>
        db
          .updateTable('relay_records')
          .set(values)
          .where('kind', '=', 'Grant')
          .where('id_hash', 'in', hashes)
          .execute(),
      );
    }
  }
}

function connectionOf(row: Row): Connection {
  const { jti = '', clientId = '', iat = 0 } = JSON.parse(row.payload) as AdapterPayload;
  const details = JSON.parse(row.details ?? '{}') as Details;
  return { ...details, id: jti, clientId, createdAt: iat, usedAt: row.used_at ?? undefined };
}
