import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { groupBy } from 'es-toolkit';
import { DAY_MS, HOUR_MS } from '../anki';
import { MIB } from '../config/limits';
import { Settings } from '../config/settings';
import { messageOf, whenMissing } from '../errors';
import { idOf, Records, timeOf } from './records';

// Measuring the journal takes a look at every file, so it waits until this share of the limit is new.
const SLACK = 0.02;

/** Holds the journal to its limits of age and size. */
@Injectable()
export class Pruning implements OnApplicationShutdown {
  private readonly logger = new Logger(Pruning.name);
  private running = Promise.resolve();
  private lastRun = 0;
  private newBytes = 0;

  constructor(
    private readonly records: Records,
    private readonly settings: Settings,
  ) {}

  /** Prunes in the background if enough has been written or enough time has passed. */
  afterWriting(bytes: number): void {
    this.newBytes += bytes;
    const hasGrown = this.newBytes > this.settings.journalMegabytes * MIB * SLACK;
    if (!hasGrown && Date.now() - this.lastRun < HOUR_MS) return;
    this.newBytes = 0;
    this.lastRun = Date.now();
    this.running = this.running
      .then(() => this.prune())
      .catch((error: unknown) => this.logger.warn(`The journal could not be pruned: ${messageOf(error)}`));
  }

  onApplicationShutdown(): Promise<void> {
    return this.running;
  }

  isExpired(id: string): boolean {
    return Date.now() - timeOf(id).getTime() > this.settings.journalDays * DAY_MS;
  }

  async bytesOf(name: string): Promise<number> {
    const found = await stat(join(this.records.root, name)).catch(whenMissing(undefined));
    if (!found?.isDirectory()) return found?.size ?? 0;
    return this.totalOf((await this.records.names(name)).map((child) => join(name, child)));
  }

  private async prune(): Promise<void> {
    const byId = groupBy(await this.records.names(), (name) => idOf(name) ?? '');
    let total = 0;
    for (const [id, names] of Object.entries(byId).sort(([a], [b]) => (a < b ? 1 : -1))) {
      if (!id) continue;
      // The latest change stays whatever its size.
      const isLatest = total === 0;
      total += await this.totalOf(names);
      const isOver = !isLatest && total > this.settings.journalMegabytes * MIB;
      if ((isOver || this.isExpired(id)) && (await this.mayRemove(id))) await this.records.remove(id, names);
    }
  }

  /** Not a newer format, and not a write that may still be under way. */
  private async mayRemove(id: string): Promise<boolean> {
    const heading = await this.records.heading(id);
    if (heading === 'newer') return false;
    return heading?.finished === true || Date.now() - timeOf(id).getTime() > HOUR_MS;
  }

  private async totalOf(names: string[]): Promise<number> {
    const sizes = await Promise.all(names.map((name) => this.bytesOf(name)));
    return sizes.reduce((sum, size) => sum + size, 0);
  }
}
