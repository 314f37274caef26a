import ipaddr from 'ipaddr.js';
import { errors } from 'oidc-provider';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { Rate } from '../limits';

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
  private readonly counts: RateLimiterMemory;

  constructor(
    private readonly what: string,
    private readonly rate: Rate,
  ) {
    this.counts = new RateLimiterMemory(rate);
  }

  async spend(key: string): Promise<void> {
    const { consumedPoints, msBeforeNext } = await this.counts.penalty(key);
    if (consumedPoints > this.rate.points) throw new TooManyError(this.what, Math.ceil(msBeforeNext / 1000));
  }

  async refund(key: string): Promise<void> {
    await this.counts.reward(key);
  }
}

/** One IPv6 customer holds a whole /64, so that counts as one address. */
export function addressKey(ip: string): string {
  if (!ipaddr.isValid(ip)) return ip;
  const address = ipaddr.process(ip);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}
