import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { chunk } from 'es-toolkit';
import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { codeOf, messageOf, UnavailableError } from '../../errors';

const TIMEOUT_MS = 5000;
const RETRY_MS = 250;

/** Connects, and from then on reconnects without end. While it is away, commands fail at once. */
export async function connectRedis(url: string, log: Logger): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    tls: tlsFor(new URL(url)),
    // A call must be neither sent late nor sent twice.
    enableOfflineQueue: false,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    autoResubscribe: false,
    connectTimeout: TIMEOUT_MS,
    commandTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
    retryStrategy: () => RETRY_MS,
  });
  // Never the whole URL, which may hold a password.
  const place = `Redis at ${new URL(url).host}`;
  let cause: string | undefined;
  redis.on('error', (error) => (cause = messageOf(error) || codeOf(error)));
  try {
    await redis.connect();
    // ioredis carries on in database 0 when it cannot select the one in the URL.
    cause ??= await unfitness(redis);
    if (cause) throw new Error(cause);
  } catch (error) {
    redis.disconnect();
    throw new UnavailableError(
      `${place} cannot be used (${cause ?? messageOf(error)}). Check that it is running, and RELAY_REDIS_URL.`,
    );
  }

  let isAway = false;
  redis.on('reconnecting', () => {
    if (!isAway) log.error(`${place} is away. Until it is back, calls cannot pass between relays.`);
    isAway = true;
  });
  redis.on('ready', () => {
    if (isAway) log.info(`${place} is back.`);
    isAway = false;
  });
  return redis;
}

/** Why relays cannot meet on this server, if they cannot. */
export async function unfitness(redis: Redis): Promise<string | undefined> {
  const { mode, role } = Object.fromEntries(chunk(await redis.hello(), 2)) as Record<string, string>;
  if (mode !== 'standalone') return `it is in ${mode} mode, and must be standalone`;
  return role === 'master' ? undefined : 'it is a replica, and must be the primary';
}

/** ioredis does not name the host to a TLS server, and hosted services route by that name. */
function tlsFor({ protocol, hostname }: URL): ConnectionOptions | undefined {
  if (protocol !== 'rediss:') return undefined;
  return isIP(hostname) || hostname.startsWith('[') ? {} : { servername: hostname };
}
