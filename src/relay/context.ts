import type { Logger } from 'pino';
import type { Settings } from '../config/settings';
import { originMatcher } from '../transports/http/origins';
import { fetchDocument } from './documents';
import { LIMITS, type Limits } from './limits';
import type { PublicUrl } from './public-url';
import { Accounts } from './state/accounts';
import { openRelayDatabase, type RelayDatabase } from './state/schema';

const ASSISTANT_ORIGINS = ['https://claude.ai', 'https://claude.com', 'https://chatgpt.com'];

/** What the parts of a running relay share. */
export interface RelayContext {
  url: PublicUrl;
  database: RelayDatabase;
  accounts: Accounts;
  limits: Limits;
  /** Never given a body or a token. */
  log: Logger;
  /** The OAuth client that tunnel clients log in as. */
  computerClientId: string;
  allowsOrigin: (origin: string) => boolean;
  fetchDocument: (url: string) => Promise<Response>;
}

/** Opens the database, which the caller closes. */
export async function relayContext(settings: Settings, url: PublicUrl, log: Logger): Promise<RelayContext> {
  const allowsOrigin = originMatcher([url.origin, ...ASSISTANT_ORIGINS, ...settings.allowedOrigins]);
  const database = await openRelayDatabase(settings);
  return {
    url,
    database,
    accounts: new Accounts(database),
    limits: LIMITS,
    log,
    computerClientId: settings.tunnelClientId,
    allowsOrigin,
    fetchDocument,
  };
}
