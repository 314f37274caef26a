import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { LIFETIMES } from '../limits';
import type { RelayDatabase } from './schema';
import { hash, now, TOKEN_KINDS } from './values';

/** Where oidc-provider keeps one kind of record. */
export class Records implements Adapter {
  constructor(
    private readonly database: RelayDatabase,
    private readonly kind: string,
  ) {}

  async upsert(id: string, payload: AdapterPayload, expiresIn?: number): Promise<void> {
    const values = {
      payload: JSON.stringify({
        ...payload,
        ...(TOKEN_KINDS.includes(this.kind) && { jti: undefined }),
        // It would make a computer's link useless to a second tab while the first is open.
        inFlight: undefined,
      }),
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

  /** False, with nothing changed, if there is such a record already. */
  async insert(id: string, payload: AdapterPayload, expiresIn: number): Promise<boolean> {
    const row = { kind: this.kind, id_hash: hash(id), payload: JSON.stringify(payload) };
    const { numInsertedOrUpdatedRows } = await this.database.write((db) =>
      db
        .insertInto('relay_records')
        .values({ ...row, expires_at: now() + expiresIn })
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirstOrThrow(),
    );
    return Boolean(numInsertedOrUpdatedRows);
  }

  async find(id: string): Promise<AdapterPayload | undefined> {
    const payload = await this.findBy('id_hash', hash(id));
    return payload && TOKEN_KINDS.includes(this.kind) ? { ...payload, jti: id } : payload;
  }

  findByUserCode(userCode: string): Promise<AdapterPayload | undefined> {
    return this.findBy('alias', userCode);
  }

  findByUid(uid: string): Promise<AdapterPayload | undefined> {
    return this.findBy('alias', uid);
  }

  /** Of two requests that spend the same code at once, only one succeeds. */
  async consume(id: string): Promise<void> {
    if (this.kind === 'RefreshToken') return this.beginGrace(id);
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

  async isUnspent(id: string): Promise<boolean> {
    const row = await this.database.read((db) =>
      db
        .selectFrom('relay_records')
        .select('consumed_at')
        .where((where) => where.and({ kind: this.kind, id_hash: hash(id) }))
        .where('expires_at', '>', now())
        .executeTakeFirst(),
    );
    return row?.consumed_at === null;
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
    // The provider takes a second use for theft, and ends the connection. So soon, it is the client itself.
    const isInGrace = row.consumed_at === null || now() - row.consumed_at <= LIFETIMES.reuseGrace;
    return isInGrace ? payload : { ...payload, consumed: row.consumed_at };
  }

  /**
   * Each use within the grace gets a new token. The first of those to be used spends the others too,
   * so that a thief who was that quick is still found out.
   */
  private beginGrace(id: string): Promise<void> {
    return this.database.write(async (db) => {
      const own = db
        .selectFrom('relay_records')
        .select(['grant_id', 'consumed_at'])
        .where('kind', '=', this.kind)
        .where('id_hash', '=', hash(id));
      const { grant_id } = (await own.executeTakeFirst()) ?? {};
      if (!grant_id) throw new errors.InvalidGrant('revoked');
      await this.database.lock(db, `relay grant ${grant_id}`);
      if ((await own.executeTakeFirst())?.consumed_at !== null) return;
      await db
        .updateTable('relay_records')
        .set({ consumed_at: now() })
        .where((where) => where.and({ kind: this.kind, grant_id }))
        .where('consumed_at', 'is', null)
        .execute();
    });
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
