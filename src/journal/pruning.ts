import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { groupBy } from 'es-toolkit';
import { DAY_MS, HOUR_MS } from '../collection';
import { Settings } from '../config/settings';
import { messageOf } from '../errors';
import { idOf, Records, timeOf } from './records';

/** Drops the records whose days are over. Nothing else drops one. */
@Injectable()
export class Pruning implements OnApplicationShutdown {
  private readonly logger = new Logger(Pruning.name);
  private running = Promise.resolve();
  private lastRun = 0;

  constructor(
    private readonly records: Records,
    private readonly settings: Settings,
  ) {}

  /** Prunes in the background, once an hour at most. */
  afterWriting(): void {
    if (Date.now() - this.lastRun < HOUR_MS) return;
    this.lastRun = Date.now();
    this.running = this.running
      .then(() => this.prune())
      .catch((error: unknown) => this.logger.warn(`The journal could not be pruned: ${messageOf(error)}`));
  }

  onApplicationShutdown(): Promise<void> {
    return this.running;
  }

  isExpired(id: string): boolean {
    return this.isOld(timeOf(id).getTime());
  }

  private isOld(time: number): boolean {
    return Date.now() - time > this.settings.journalDays * DAY_MS;
  }

  private async prune(): Promise<void> {
    const byId = groupBy(await this.records.names(), (name) => idOf(name) ?? '');
    for (const [id, names] of Object.entries(byId)) {
      if (!id || !this.isExpired(id) || (await this.records.heading(id)) === 'newer') continue;
      // An undo that stopped half way has the full time again to be continued.
      if (this.isOld(await this.records.lastUndoing(id)) || (await this.records.undoneBy(id)))
        await this.records.remove(id, names);
    }
  }
}
