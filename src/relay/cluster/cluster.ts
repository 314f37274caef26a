import type { Redis } from 'ioredis';
import { ConfigError, messageOf } from '../../errors';
import type { RelayContext } from '../context';
import { keyFor } from '../state/secrets';
import { Bus } from './bus';
import { Directory } from './directory';
import { connectRedis, unfitness } from './redis';

const HEARTBEATS_PER_ENTRY = 3;

/** This relay's ties to the others. Loaded only with RELAY_REDIS_URL. */
export class Cluster {
  readonly bus: Bus;
  readonly directory: Directory;
  private heartbeat?: NodeJS.Timeout;

  private constructor(
    private readonly relay: RelayContext,
    readonly redis: Redis,
    private readonly subscriber: Redis,
  ) {
    const { id, secrets, limits, log } = relay;
    const key = keyFor(secrets, 'messages between relays');
    this.bus = new Bus(redis, subscriber, { relayId: id, key, silenceMs: limits.silenceMs, log });
    this.directory = new Directory(redis, HEARTBEATS_PER_ENTRY * limits.heartbeatMs, limits.moveMs);
  }

  static async connect(relay: RelayContext, url: string): Promise<Cluster> {
    const redis = await connectRedis(url, relay.log);
    try {
      return new Cluster(relay, redis, await connectRedis(url, relay.log));
    } catch (error) {
      redis.disconnect();
      throw error;
    }
  }

  /** `renew` runs at each heartbeat, and when Redis is back, since it may have forgotten everything. */
  async join(answer: (question: unknown) => Promise<unknown>, renew: () => Promise<void>): Promise<void> {
    await this.bus.listen(answer).catch((error: unknown) => {
      throw new ConfigError(
        `Redis refuses the relay's channel (${messageOf(error)}). Its user needs "~ankimcp:* &ankimcp:* +@all".`,
      );
    });
    const rejoin = (): void => {
      if ([this.redis, this.subscriber].some(({ status }) => status !== 'ready')) return;
      this.bus
        .listen(answer)
        .then(renew)
        .catch((error: unknown) =>
          this.relay.log.error(`Cannot list the tunnels in Redis: ${messageOf(error)}`),
        );
    };
    this.redis.on('ready', rejoin);
    this.subscriber.on('ready', rejoin);
    this.heartbeat = setInterval(() => void this.followPrimary().then(rejoin), this.relay.limits.heartbeatMs);
  }

  /** A failover may leave connections open to what is now a replica, while the address leads elsewhere. */
  private async followPrimary(): Promise<void> {
    const reason = await unfitness(this.redis).catch(() => undefined);
    if (!reason) return;
    this.relay.log.error(`Connecting to Redis again: ${reason}.`);
    for (const connection of [this.redis, this.subscriber]) connection.disconnect(true);
  }

  async leave(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.bus.drain();
    this.redis.disconnect();
    this.subscriber.disconnect();
  }
}
