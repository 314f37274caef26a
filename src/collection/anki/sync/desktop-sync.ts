import { InputError, LostReplyError, UnavailableError } from '../../../errors';
import { isRefusal } from '../../refusal';
import type { SyncStatus } from '../actions/sync';
import type { Anki } from '../actions/vocabulary';
import type { AnkiLink, Standing } from '../links/link';
import { OutOfSyncNotice } from './notice';
import { isYounger } from './timings';

const HAS_CHANGES =
  "Another device has synced since this Anki did, and Anki's automatic sync is off. Call sync, or press Sync in Anki, and try again.";
const MAY_HAVE_CHANGES =
  "Anki's automatic sync is off, and another device may have changes that this Anki lacks. The assistant must call sync first.";
const WINDOWS_OPEN =
  "This AnkiConnect cannot take other devices' changes while Anki's Browse, Add or Edit window is open.";

/** A write must wait for something that only the user, or a call of `sync`, can do. */
export class MustSyncError extends InputError {
  constructor(readonly reason: string) {
    super(`Nothing was changed. ${reason}`);
  }
}

/** Has desktop Anki take what its sync server has, as far as the user's preferences allow. */
export class DesktopSync {
  readonly notice = new OutOfSyncNotice();
  private askedAt = -Infinity;
  private syncedAt = -Infinity;
  private loggedOutAt = -Infinity;
  private stall?: { at: number; problem: string };

  constructor(
    private readonly anki: Anki,
    private readonly link: AnkiLink,
  ) {}

  /** Throws `MustSyncError` where going on could lose another device's work, and there is a way round that. */
  async catchUp(): Promise<Standing> {
    const maySync = this.link.isLoggedIn ?? !isYounger(this.loggedOutAt, 'loggedOut');
    if (!maySync) return 'alone';
    if (this.stall && isYounger(this.stall.at, 'rest')) return this.behind(this.stall.problem);
    const started = Date.now();
    let isLoggedIn = this.link.isLoggedIn ?? this.syncedAt > this.loggedOutAt;
    try {
      const status = await this.anki.call('syncStatus');
      if (!status) return this.loggedOut();
      isLoggedIn ||= status.isLoggedIn;
      return await this.actOn(status);
    } catch (error) {
      if (error instanceof LostReplyError)
        throw new UnavailableError(
          `Nothing was changed, as the sync before it went unanswered. ${error.message}`,
        );
      // These stand in the way of any call.
      if (!isRefusal(error) || ['badKey', 'noProfile', 'busy', 'unsupported'].includes(error.kind))
        throw error;

      if (error.kind === 'noSyncLogin' && !this.link.isLoggedIn) return this.loggedOut();
      // The rewrite looks for open windows before it looks for a login.
      if (error.kind === 'editorOpen') return isLoggedIn ? this.despiteWindows() : 'alone';
      if (!isYounger(started, 'slow')) this.stall = { at: Date.now(), problem: error.message };
      return this.behind(error.message);
    }
  }

  /** Runs a sync that the user asked for. */
  async onRequest<T>(sync: () => Promise<T>): Promise<T> {
    this.askedAt = Date.now();
    const report = await sync();
    this.synced();
    return report;
  }

  private async actOn({ server, isAutomatic }: SyncStatus): Promise<Standing> {
    if (server === 'unchanged') return this.synced();
    if (!isAutomatic && server === 'changed') throw new MustSyncError(HAS_CHANGES);
    if (!isAutomatic && !isYounger(this.askedAt, 'recent')) throw new MustSyncError(MAY_HAVE_CHANGES);
    await this.anki.call('sync', {});
    return this.synced();
  }

  private despiteWindows(): Standing {
    if (isYounger(this.syncedAt, 'recent')) return this.behind(WINDOWS_OPEN);
    throw new MustSyncError(`${WINDOWS_OPEN} Close those windows, and try again.`);
  }

  private synced(): Standing {
    [this.syncedAt, this.loggedOutAt, this.stall] = [Date.now(), -Infinity, undefined];
    this.notice.clear();
    return 'current';
  }

  private loggedOut(): Standing {
    this.loggedOutAt = Date.now();
    return 'alone';
  }

  private behind(problem: string): Standing {
    this.notice.raise(problem);
    return 'behind';
  }
}
