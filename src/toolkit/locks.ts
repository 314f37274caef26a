import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { attempt, partition } from 'es-toolkit';
import { isRunning } from '../config/home';
import { Settings } from '../config/settings';
import { UnavailableError } from '../errors';

const RETRY_MS = 20;
const HEARTBEAT_MS = 10_000;
/** After this, a claim is taken for a dead server's, even if another process has its id by now. */
const STALE_MS = 120_000;

/** Lets one write at a time into each place, among all the servers that share a home. */
@Injectable()
export class Locks {
  private readonly turns = new Map<string, Mutex>();
  private readonly folder: string;

  constructor({ home }: Settings) {
    this.folder = join(home, 'locks');
  }

  /** Locks are always taken in one order, so that two writes cannot wait for each other. */
  hold<T>(names: string[], signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const [name, ...others] = names.toSorted();
    if (name === undefined) return work();
    const turn = this.turns.get(name) ?? new Mutex();
    this.turns.set(name, turn);
    return turn.runExclusive(async () => {
      const prefix = createHash('sha256').update(name).digest('hex').slice(0, 16);
      const claim = `${prefix}.${process.pid}.${randomUUID()}`;
      const path = join(this.folder, claim);
      while (!signal.aborted && !this.tryClaim(prefix, claim)) await sleep(RETRY_MS * (1 + Math.random()));
      const heartbeat = setInterval(
        () => attempt(() => utimesSync(path, new Date(), new Date())),
        HEARTBEAT_MS,
      );
      try {
        if (signal.aborted) throw new UnavailableError('The call was cancelled before it began.');
        return await this.hold(others, signal, work);
      } finally {
        clearInterval(heartbeat);
        attempt(() => rmSync(path));
      }
    });
  }

  /** Each contender leaves a file, and withdraws if it sees another's. Nobody has to break a dead server's lock. */
  private tryClaim(prefix: string, claim: string): boolean {
    const [error] = attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.folder, claim), '');
    });
    // A home that cannot be written must not stop studying. This server's own writes still take turns.
    if (error) return true;
    const rivals = readdirSync(this.folder).filter((name) => name.startsWith(prefix) && name !== claim);
    const [live, dead] = partition(rivals, (name) => this.isLive(name));
    for (const name of live.length > 0 ? [claim] : dead) rmSync(join(this.folder, name), { force: true });
    return live.length === 0;
  }

  private isLive(claim: string): boolean {
    const touched = statSync(join(this.folder, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - touched < STALE_MS && isRunning(Number(claim.split('.')[1]));
  }
}
