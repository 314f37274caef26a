import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { Settings } from '../config/settings';
import { ConfigError } from '../errors';
import { originMatcher } from '../transports/http/origins';
import type { Cluster } from './cluster/cluster';
import { fetchDocument } from './documents';
import { LIMITS, type Limits } from './limits';
import type { PublicUrl } from './public-url';
import { Accounts } from './state/accounts';
import { Connections } from './state/connections';
import { openRelayDatabase, type RelayDatabase } from './state/schema';
import { loadSecrets, type Secrets } from './state/secrets';

const ASSISTANT_ORIGINS = ['https://claude.ai', 'https://claude.com', 'https://chatgpt.com'];

/** What the parts of a running relay share. */
export interface RelayContext {
  /** New at each start. */
  id: string;
  url: PublicUrl;
  database: RelayDatabase;
  /** Only with several relays. */
  cluster?: Cluster;
  accounts: Accounts;
  connections: Connections;
  secrets: Secrets;
  limits: Limits;
  /** Never given a body or a token. */
  log: Logger;
  /** The OAuth client that tunnel clients log in as. */
  computerClientId: string;
  takesClientDocuments: boolean;
  allowsOrigin: (origin: string) => boolean;
  fetchDocument: (url: string) => Promise<Response>;
  close(): Promise<void>;
}

/** Opens the database and Redis, which the caller closes. */
export async function relayContext(
  settings: Settings,
  url: PublicUrl,
  log: Logger,
  limits = LIMITS,
): Promise<RelayContext> {
  const { relayRedisUrl, relayDatabaseUrl } = settings;
  if (relayRedisUrl !== undefined && relayDatabaseUrl === undefined) {
    throw new ConfigError(
      'Several relays must share their accounts, so RELAY_REDIS_URL needs RELAY_DATABASE_URL too. One relay needs neither.',
    );
  }
  const allowsOrigin = originMatcher([url.origin, ...ASSISTANT_ORIGINS, ...settings.allowedOrigins]);
  const database = await openRelayDatabase(settings);
  try {
    const relay: RelayContext = {
      id: randomUUID(),
      url,
      database,
      accounts: new Accounts(database),
      connections: new Connections(database),
      secrets: await loadSecrets(database),
      limits,
      log,
      computerClientId: settings.tunnelClientId,
      takesClientDocuments: settings.relayClientDocuments,
      allowsOrigin,
      fetchDocument,
      async close() {
        await relay.cluster?.leave();
        await database.close();
      },
    };
    if (relayRedisUrl !== undefined) {
      const { Cluster } = await import('./cluster/cluster');
      relay.cluster = await Cluster.connect(relay, relayRedisUrl);
    }
    return relay;
  } catch (error) {
    await database.close();
    throw error;
  }
}
