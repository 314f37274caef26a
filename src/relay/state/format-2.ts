import type { Transaction } from 'kysely';
import type { AdapterPayload } from 'oidc-provider';
import type { Tables } from './schema';
import { hash } from './values';

/** Format 2 gives each grant what the account page shows, and its limit. Older grants have no limit. */
export async function describeGrants(db: Transaction<Tables>): Promise<void> {
  await db.schema.alterTable('relay_records').addColumn('details', 'text').execute();
  await db.schema.alterTable('relay_records').addColumn('used_at', 'bigint').execute();

  const unspent = async (kind: string): Promise<AdapterPayload[]> => {
    const query = db.selectFrom('relay_records').select('payload').where('consumed_at', 'is', null);
    const rows = await query.where('kind', '=', kind).execute();
    return rows.map((row) => JSON.parse(row.payload) as AdapterPayload);
  };
  const clients = new Map((await unspent('Client')).map((client) => [client.client_id, client]));
  for (const { grantId = '', clientId, iat } of await unspent('RefreshToken')) {
    const client = clients.get(clientId);
    const details = { name: client?.client_name, redirectUri: client?.redirect_uris?.[0] };
    await db
      .updateTable('relay_records')
      // The last refresh is the last use that format 1 knows of.
      .set({ details: JSON.stringify(details), used_at: iat })
      .where((where) => where.and({ kind: 'Grant', id_hash: hash(grantId) }))
      .execute();
  }
}
