import { randomUUID } from 'node:crypto';
import { Provider } from 'oidc-provider';
import pino from 'pino';
import { type Environment, loadSettings } from '../../src/config/settings';
import { ClientDocuments } from '../../src/relay/auth/client-documents';
import { providerConfiguration } from '../../src/relay/auth/configuration';
import { relayContext } from '../../src/relay/context';
import { PublicUrl } from '../../src/relay/public-url';
import { hashPassword } from '../../src/relay/state/passwords';

export interface SeededAccount {
  id: string;
  endpoint: string;
  /** Access tokens. */
  computer: string;
  assistant: string;
}

/** Accounts that are logged in already, since hashing a password for each would take minutes. */
export async function seedAccounts(
  env: Environment,
  origin: string,
  count: number,
): Promise<SeededAccount[]> {
  const relay = await relayContext(loadSettings(env), new PublicUrl(origin), pino({ enabled: false }));
  const provider = new Provider(origin, providerConfiguration(relay, new ClientDocuments(relay)));
  const shared = { password_hash: await hashPassword(randomUUID()), created_at: new Date().toISOString() };

  async function tokenFor(accountId: string, clientId: string, aud?: string): Promise<string> {
    const grantId = await new provider.Grant({ accountId, clientId }).save();
    return new provider.AccessToken({ accountId, clientId, grantId, aud, expiresIn: 3600 } as any).save();
  }
  async function seed(): Promise<SeededAccount> {
    const id = randomUUID();
    const row = { id, email: `${id}@example.org`, ...shared };
    await relay.database.write((db) => db.insertInto('relay_accounts').values(row).execute());
    const endpoint = relay.url.endpointOf(id);
    const computer = await tokenFor(id, relay.computerClientId);
    return { id, endpoint, computer, assistant: await tokenFor(id, 'assistant', endpoint) };
  }

  const accounts: SeededAccount[] = [];
  while (accounts.length < count) {
    accounts.push(
      ...(await Promise.all(Array.from({ length: Math.min(10, count - accounts.length) }, seed))),
    );
  }
  await relay.close();
  return accounts;
}
