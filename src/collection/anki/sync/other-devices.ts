import { Mutex } from 'async-mutex';
import { isReadOnly } from '../../../config/read-only';
import type { Settings } from '../../../config/settings';
import { messageOf, UnavailableError } from '../../../errors';
import { sentences } from '../../../wording';
import type { Audience, SyncFirst } from '../../collection';
import type { Direction, SyncReport } from '../actions/sync';
import type { Anki } from '../actions/vocabulary';
import type { AnkiLink, Standing } from '../links/link';
import { DesktopSync, MustSyncError } from './desktop-sync';
import { Rehoming } from './rehoming';
import { isYounger } from './timings';

/**
 * Another device's work comes first. Anki's sync keeps the later version of a whole card or note, so a write
 * to a stale copy would erase what a phone had done to it. This decides when to sync, on every link.
 */
export class OtherDevices {
  /** A write of this server is under way. It has synced, and a sync between its steps could send half of it. */
  isWriting = false;
  private readonly desktop: DesktopSync;
  private readonly rehoming: Rehoming;
  private readonly turn = new Mutex();
  private lastRating = -Infinity;
  private lastStudy = -Infinity;

  constructor(
    private readonly anki: Anki,
    private readonly link: AnkiLink,
    private readonly settings: Settings,
  ) {
    this.desktop = new DesktopSync(anki, link);
    this.rehoming = new Rehoming(anki, settings);
  }

  /** Under the collection's lock. */
  async beforeWrite(when: SyncFirst = 'always'): Promise<void> {
    const standing = this.isDue(when) ? await this.catchUp() : 'alone';
    if (standing !== 'alone') await this.rehoming.noteDecks();
    if (standing === 'current') await this.rehome();
    if (when === 'sitting') this.lastRating = this.lastStudy = Date.now();
  }

  /** So that a dry run counts what the real call would, and is refused where that would be. */
  async beforePreview(when: SyncFirst = 'always'): Promise<void> {
    if (this.isDue(when) && !this.isWriting) await this.catchUp();
  }

  /** Before each look at the cards that are due. Looking is never refused. */
  async beforeStudy(): Promise<void> {
    if (!isYounger(this.lastStudy, 'pause') && !this.isWriting) {
      await this.catchUp().catch((error: unknown) => {
        if (!(error instanceof MustSyncError)) throw error;
        this.desktop.notice.raise(error.reason);
      });
    }
    this.lastStudy = Date.now();
  }

  /** A sync that was asked for, under the collection's lock. */
  async sync(direction?: Direction): Promise<SyncReport | null> {
    const report = await this.desktop.onRequest(() =>
      direction ? this.anki.call('syncOneWay', { direction }) : this.anki.call('sync', {}),
    );
    if (report && report.outcome !== 'merged') return report;
    try {
      await this.rehoming.noteDecks();
      // The other devices need the new deck too.
      return (await this.rehome()) ? await this.anki.call('sync', {}) : report;
    } catch (error) {
      throw new UnavailableError(
        `The sync is done, but the check for cards with no deck is not. Call sync again. ${messageOf(error)}`,
      );
    }
  }

  takeNotice(audience: Audience): string | undefined {
    return sentences(this.desktop.notice.take(audience), audience === 'model' && this.rehoming.takeNotice());
  }

  private isDue(when: SyncFirst): boolean {
    return when === 'sitting' ? !isYounger(this.lastRating, 'pause') : when === 'always';
  }

  private async catchUp(): Promise<Standing> {
    if (this.link.catchUp) return this.link.catchUp();
    return this.settings.ankiSyncFirst ? this.turn.runExclusive(() => this.desktop.catchUp()) : 'alone';
  }

  private async rehome(): Promise<boolean> {
    return !isReadOnly(this.settings) && this.rehoming.run();
  }
}
