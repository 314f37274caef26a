import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import type { Settings } from '../../../../config/settings';
import { ConfigError, messageOf, UnavailableError } from '../../../../errors';
import type { Direction, Losses, SyncReport, SyncState } from '../../actions/sync';
import { OutOfSyncNotice } from '../../sync/notice';
import type { Standing } from '../link';
import type { Bridge } from './bridge';
import { TIMINGS } from './timings';

const TRANSFER_TIMEOUT_MS = 600_000;
const LAST_SYNC_TIMEOUT_MS = 5000;
const MEDIA_POLL_MS = 200;
const NEEDS_A_CHOICE = 'It needs a one-way sync. Call sync to see what each direction would lose.';

/** Syncs when asked, before a call that follows a pause, and shortly after writes. */
export class Syncer {
  /** What a sync in progress is doing. */
  activity?: string;
  readonly notice = new OutOfSyncNotice();
  private readonly logger = new Logger(Syncer.name);
  private readonly turn = new Mutex();
  private lastAttempt = -Infinity;
  private lastSynced?: string;
  private problem?: string;
  private hasUnsynced = false;
  private hasStalled = false;
  private timer?: NodeJS.Timeout;
  /** Settles when the media sync ends, with its problem if it had one. */
  private media?: Promise<string | undefined>;
  private stopped = false;

  constructor(
    private readonly bridge: Bridge,
    private readonly settings: Settings,
  ) {}

  get state(): SyncState | null {
    const { syncUrl } = this.settings;
    return syncUrl
      ? { server: new URL(syncUrl).origin, lastSynced: this.lastSynced, problem: this.problem }
      : null;
  }

  async beforeCall(): Promise<void> {
    if (Date.now() - this.lastAttempt > TIMINGS.stale) await this.syncAutomatically();
  }

  /** A server that has just kept us waiting in vain is not waited for again at each write. */
  async beforeWrite(): Promise<Standing> {
    if (!this.settings.syncUrl) return 'alone';
    await (this.hasStalled ? this.beforeCall() : this.syncAutomatically());
    return this.problem ? 'behind' : 'current';
  }

  /** If the file could not be used, neither could the sync before it, so the next call tries again. */
  afterFailedCall(): void {
    if (this.problem) this.lastAttempt = -Infinity;
  }

  afterWrite(): void {
    this.hasUnsynced = true;
    this.schedule();
  }

  /** A sync that was asked for. It waits for media, and finds out what is at stake in a conflict. */
  async syncNow(direction?: Direction): Promise<SyncReport> {
    const report = await this.sync(direction);
    this.notice.clear();
    if (report.outcome === 'conflict') {
      const losses = await this.ask<Losses>('oneWayLosses').catch(() => undefined);
      return { ...report, losses };
    }
    if (!this.media) return report;
    const media = this.media.then((mediaProblem) => ({ mediaProblem }));
    const timeUp = sleep(TIMINGS.mediaWait, { mediaPending: true }, { ref: false });
    return { ...report, ...(await Promise.race([media, timeUp])) };
  }

  /** Sends what is still unsynced, if that is quick. Otherwise it goes out after the next start. */
  async stop(): Promise<void> {
    clearTimeout(this.timer);
    const last = this.hasUnsynced ? this.syncAutomatically() : this.turn.waitForUnlock();
    await Promise.race([last.then(() => this.media), sleep(LAST_SYNC_TIMEOUT_MS, undefined, { ref: false })]);
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.timer || this.stopped || !this.settings.syncUrl) return;
    const delay = this.problem ? TIMINGS.stale : TIMINGS.afterWrite;
    this.timer = setTimeout(() => void this.syncAutomatically(), delay).unref();
  }

  private async syncAutomatically(): Promise<void> {
    if (this.settings.syncUrl) await this.sync();
  }

  private sync(direction?: Direction): Promise<SyncReport> {
    return this.turn.runExclusive(async () => {
      clearTimeout(this.timer);
      this.timer = undefined;
      const hadUnsynced = this.hasUnsynced;
      this.hasUnsynced = false;
      this.activity = 'Syncing the collection';
      const started = Date.now();
      const report = await this.ask<SyncReport>('syncCollection', { direction }).catch(
        (error: unknown): SyncReport => ({ outcome: 'failed', problem: messageOf(error), backups: [] }),
      );
      this.activity = undefined;
      this.lastAttempt = Date.now();
      this.hasStalled = report.outcome === 'failed' && this.lastAttempt - started >= TIMINGS.stall;

      if (['failed', 'conflict', 'would-erase'].includes(report.outcome)) {
        this.fail(report.problem ?? NEEDS_A_CHOICE);
        if (hadUnsynced) this.afterWrite();
      } else {
        this.problem = undefined;
        this.notice.clear();
        this.lastSynced = new Date().toISOString();
        this.media ??= this.watchMedia().finally(() => (this.media = undefined));
      }
      return report;
    });
  }

  /** Asking also keeps the file from being released while media moves. */
  private async watchMedia(): Promise<string | undefined> {
    try {
      while (!this.stopped) {
        const { active, progress } = await this.ask<{ active: boolean; progress: string }>('mediaSyncStatus');
        if (!active) break;
        this.activity = `Syncing media. ${progress}`;
        await sleep(MEDIA_POLL_MS);
      }
      return undefined;
    } catch (error) {
      this.fail(`Media did not sync. ${messageOf(error)}`);
      this.afterWrite();
      return messageOf(error);
    } finally {
      this.activity = undefined;
    }
  }

  private fail(problem: string): void {
    if (this.stopped || !this.settings.syncUrl) return;
    if (problem !== this.problem) this.logger.warn(`Sync failed: ${problem}`);
    this.problem = problem;
    this.notice.raise(problem);
  }

  private async ask<T>(action: string, params: object = {}): Promise<T> {
    const { syncUrl: url, syncUser: user, syncPassword: password } = this.settings;
    if (!url || !user || !password) {
      throw new ConfigError(
        'Sync is not set up: --collection needs ANKI_SYNC_URL, ANKI_SYNC_USER and ANKI_SYNC_PASSWORD. Everything else works without it.',
      );
    }
    // On stdin, where no process list shows the password.
    const account = { url, user, password, stallSeconds: TIMINGS.stall / 1000 };
    const call = { action, params: { ...params, account } };
    const { result, error } = await this.bridge.request(call, TRANSFER_TIMEOUT_MS);
    if (error !== null) throw new UnavailableError(`The sync failed: ${error}`);
    return result as T;
  }
}
