import { createHash } from 'node:crypto';
import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { LIFETIMES } from '../limits';
import type { RelayDatabase } from './schema';

/** The id of one of these is the secret itself, so only its hash is stored. */
const BEARER_KINDS = ['AccessToken', 'RefreshToken', 'AuthorizationCode'];

/** Where oidc-provider keeps one kind of record. */
export class Records implements Adapter {
  constructor(
    private readonly database: RelayDatabase,
    private readonly kind: string,
  ) {}

  async upsert(id: string, payload: AdapterPayload, expiresIn?: number): Promise<void> {
    const values = {
      payload: JSON.stringify(BEARER_KINDS.includes(this.kind) ? { ...payload, jti: undefined } : payload),
      // A login under way names its account in its session, or in the result of its last step.
      account_id: payload.accountId ?? payload.result?.login?.accountId ?? payload.session?.accountId ?? null,
      grant_id: payload.grantId ?? null,
      alias: payload.userCode ?? payload.uid ?? null,
      // Only a registration comes without a lifetime. It gets one until somebody lets that client in.
      expires_at: now() + (expiresIn ?? LIFETIMES.unusedRegistration),
    };
    await this.database.write((db) =>
      db
        .insertInto('relay_records')
        .values({ kind: this.kind, id_hash: hash(id), ...values })
        .onConflict((conflict) => conflict.columns(['kind', 'id_hash']).doUpdateSet(values))
        .execute(),
    );
  }

  async find(id: string): Promise<AdapterPayload | undefined> {
    const payload = await this.findBy('id_hash', hash(id));
    return payload && BEARER_KINDS.includes(this.kind) ? { ...payload, jti: id } : payload;
  }

  findByUserCode(userCode: string): Promise<AdapterPayload | undefined> {
    return this.findBy('alias', userCode);
  }

  findByUid(uid: string): Promise<AdapterPayload | undefined> {
    return this.findBy('alias', uid);
  }

  /** Of two requests that spend the same code or token at once, only one succeeds. */
  async consume(id: string): Promise<void> {
    const { numUpdatedRows } = await this.database.write((db) =>
      db
        .updateTable('relay_records')
        .set({ consumed_at: now() })
        .where((where) => where.and({ kind: this.kind, id_hash: hash(id) }))
        .where('consumed_at', 'is', null)
        .executeTakeFirstOrThrow(),
    );
    if (!numUpdatedRows) throw new errors.InvalidGrant('already used');
  }

  destroy(id: string): Promise<void> {
    return this.deleteBy('id_hash', hash(id));
  }

  revokeByGrantId(grantId: string): Promise<void> {
    return this.deleteBy('grant_id', grantId);
  }

  async keepForever(id: string): Promise<void> {
    await this.database.write((db) =>
      db
        .updateTable('relay_records')
        .set({ expires_at: null })
        .where((where) => where.and({ kind: this.kind, id_hash: hash(id) }))
        .execute(),
    );
  }

  /** Those of the ids that have no record. */
  async missing(ids: string[]): Promise<Set<string>> {
    const rows = await this.database.read((db) =>
      db.selectFrom('relay_records').select('id_hash').where('kind', '=', this.kind).execute(),
    );
    const present = new Set(rows.map((row) => row.id_hash));
    return new Set(ids.filter((id) => !present.has(hash(id))));
  }

  private async findBy(key: 'id_hash' | 'alias', value: string): Promise<AdapterPayload | undefined> {
    const row = await this.database.read((db) =>
      db
        .selectFrom('relay_records')
        .select(['payload', 'consumed_at'])
        .where('kind', '=', this.kind)
        .where(key, '=', value)
        .executeTakeFirst(),
    );
    if (!row) return undefined;
    const payload = JSON.parse(row.payload) as AdapterPayload;
    return row.consumed_at === null ? payload : { ...payload, consumed: row.consumed_at };
  }

  private async deleteBy(key: 'id_hash' | 'grant_id', value: string): Promise<void> {
    await this.database.write((db) =>
      db.deleteFrom('relay_records').where('kind', '=', this.kind).where(key, '=', value).execute(),
    );
  }
}

export async function deleteExpiredRecords(database: RelayDatabase): Promise<void> {
  await database.write((db) => db.deleteFrom('relay_records').where('expires_at', '<', now()).execute());
}

function hash(id: string): string {
  return createHash('sha256').update(id).digest('base64url');
}

function now(): number {
  return Math.floor(Date.now() / 1000);
}
