import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Whereabouts } from '../link';

const POLL_MS = 200;

// ARGV: the entry, its lifetime, and "new" for a tunnel that has just opened. Returns the entry that lost.
const CLAIM = `
  local held = redis.call('get', KEYS[1])
  if held and ARGV[3] ~= 'new' and cjson.decode(held).openedAt > cjson.decode(ARGV[1]).openedAt then
    return ARGV[1]
  end
  redis.call('set', KEYS[1], ARGV[1], 'px', ARGV[2])
  if held ~= ARGV[1] then return held end`;

const RELEASE = `if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end`;

/** Which relay holds each account's tunnel. An entry lapses unless it is claimed again. */
export class Directory {
  private refilledAt = 0;

  constructor(
    private readonly redis: Redis,
    private readonly lifetimeMs: number,
    refillMs: number,
  ) {
    // Redis may have come back empty, and the other relays need a moment to list their tunnels again.
    redis.on('ready', () => (this.refilledAt = Date.now() + refillMs));
  }

  async find(accountId: string): Promise<Whereabouts | undefined> {
    for (;;) {
      const tunnel = parsed(await this.redis.get(keyOf(accountId)));
      if (tunnel || Date.now() >= this.refilledAt) return tunnel;
      await sleep(POLL_MS);
    }
  }

  /** The newer of an account's two tunnels wins. Returns the other, which may be this one. */
  async claim(tunnel: Whereabouts, age: 'new' | 'renewed'): Promise<Whereabouts | undefined> {
    const entry = JSON.stringify(tunnel);
    return parsed(await this.redis.eval(CLAIM, 1, keyOf(tunnel.accountId), entry, this.lifetimeMs, age));
  }

  async release(tunnel: Whereabouts): Promise<void> {
    await this.redis.eval(RELEASE, 1, keyOf(tunnel.accountId), JSON.stringify(tunnel));
  }
}

const keyOf = (accountId: string): string => `ankimcp:tunnel:1:${accountId}`;

function parsed(entry: unknown): Whereabouts | undefined {
  return typeof entry === 'string' ? (JSON.parse(entry) as Whereabouts) : undefined;
}
