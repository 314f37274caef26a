import { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { codeOf, messageOf, UnavailableError } from '../../errors';

const TIMEOUT_MS = 5000;
const RETRY_MS = 250;

/** Connects, and from then on reconnects without end. While it is away, commands fail at once. */
export async function connectRedis(url: string, log: Logger): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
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
