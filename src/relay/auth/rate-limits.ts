import ipaddr from 'ipaddr.js';
import { errors } from 'oidc-provider';
import { type RateLimiterAbstract, RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { RelayContext } from '../context';
import type { Limits, Rate } from '../limits';
import { hash } from '../state/values';

type RateName = { [Name in keyof Limits]: Limits[Name] extends Rate ? Name : never }[keyof Limits];

export class TooManyError extends errors.OIDCProviderError {
  constructor(
    what: string,
    readonly retryAfterSeconds: number,
  ) {
    super(429, 'too_many_requests');
    this.error_description = `Too many ${what}. Try again in ${Math.ceil(retryAfterSeconds / 60)} min.`;
  }
}

/** Counts something for each key, and refuses once there has been too much of it. */
export class RateLimit {
  private readonly rate: Rate;
  private readonly counts: RateLimiterAbstract;

  constructor(
    { limits, cluster }: RelayContext,
    name: RateName,
    private readonly what: string,
  ) {
    this.rate = limits[name];
    const own = new RateLimiterMemory(this.rate);
    // While Redis is away each relay counts for itself, so that people can still log in.
    const shared = { ...this.rate, keyPrefix: `ankimcp:${name}`, insuranceLimiter: own };
    this.counts = cluster ? new RateLimiterRedis({ ...shared, storeClient: cluster.redis }) : own;
  }

  async spend(key: string): Promise<void> {
    const { consumedPoints, msBeforeNext } = await this.counts.penalty(hash(key));
    if (consumedPoints > this.rate.points) throw new TooManyError(this.what, Math.ceil(msBeforeNext / 1000));
  }

  async refund(key: string): Promise<void> {
    await this.counts.reward(hash(key));
  }
}

/** One IPv6 customer holds a whole /64, so that counts as one address. */
export function addressKey(ip: string): string {
  if (!ipaddr.isValid(ip)) return ip;
  const address = ipaddr.process(ip);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
