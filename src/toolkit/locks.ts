import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { attempt, partition } from 'es-toolkit';
import { isRunning } from '../config/home';
import { Settings } from '../config/settings';
import { messageOf, UnavailableError } from '../errors';

const RETRY_MS = 20;
const HEARTBEAT_MS = 10_000;
/** After this, a claim is taken for a dead server's, even if another process has its id by now. */
const STALE_MS = 120_000;

interface Terms {
  signal: AbortSignal;
  /** Whether the work is refused where no claim can be written. Without one, only this server's writes take turns. */
  isNeeded: boolean;
}

/** Lets one write at a time into each place, among all the servers that share a home. */
@Injectable()
export class Locks {
  private readonly turns = new Map<string, Mutex>();
  /** Claims whose files could not be deleted. */
  private readonly withdrawn = new Set<string>();
  private readonly folder: string;

  constructor({ home }: Settings) {
    this.folder = join(home, 'locks');
  }

  /** Locks are always taken in one order, so that two writes cannot wait for each other. */
  hold<T>(names: string[], terms: Terms, work: () => Promise<T>): Promise<T> {
    const [name, ...others] = names.toSorted();
    if (name === undefined) return work();
    const { signal, isNeeded } = terms;
    const turn = this.turns.get(name) ?? new Mutex();
    this.turns.set(name, turn);
    return turn.runExclusive(async () => {
      const prefix = createHash('sha256').update(name).digest('hex').slice(0, 16);
      const claim = `${prefix}.${process.pid}.${randomUUID()}`;
      const path = join(this.folder, claim);
      while (!signal.aborted && !this.tryClaim(prefix, claim, isNeeded))
        await sleep(RETRY_MS * (1 + Math.random()));
      const heartbeat = setInterval(
        () => attempt(() => utimesSync(path, new Date(), new Date())),
        HEARTBEAT_MS,
      );
      try {
        if (signal.aborted) throw new UnavailableError('The call was cancelled before it began.');
        return await this.hold(others, terms, work);
      } finally {
        clearInterval(heartbeat);
        this.withdraw(claim);
      }
    });
  }

  /** Each contender leaves a file, and withdraws if it sees another's. Nobody has to break a dead server's lock. */
  private tryClaim(prefix: string, claim: string, isNeeded: boolean): boolean {
    const [error] = attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.folder, claim), '');
    });
    if (error && !isNeeded) return true;
    if (error) {
      throw new UnavailableError(
        `Nothing was changed, because the folder ${this.folder} cannot be written (${messageOf(error)}). ` +
          'Free some space or mend the permissions, or set ANKIMCP_HOME to another folder.',
      );
    }
    const rivals = readdirSync(this.folder).filter((name) => name.startsWith(prefix) && name !== claim);
    const [live, dead] = partition(rivals, (name) => this.isLive(name));
    for (const name of live.length > 0 ? [claim] : dead) this.withdraw(name);
    return live.length === 0;
  }

  /** A virus scanner may keep a file from being deleted. Dated long ago, it counts for nothing with any server. */
  private withdraw(claim: string): void {
    const path = join(this.folder, claim);
    const [error] = attempt(() => rmSync(path, { force: true }));
    if (error) attempt(() => utimesSync(path, 0, 0));
    if (error) this.withdrawn.add(claim);
    else this.withdrawn.delete(claim);
  }

  private isLive(claim: string): boolean {
    if (this.withdrawn.has(claim) && claim.includes(`.${process.pid}.`)) return false;
    const touched = statSync(join(this.folder, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Date.now() - touched < STALE_MS && isRunning(Number(claim.split('.')[1]));
  }
}
