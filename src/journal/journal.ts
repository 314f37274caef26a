import { Global, Injectable, Module } from '@nestjs/common';
import { AnkiClient } from '../anki';
import { MIB } from '../config/limits';
import { Settings } from '../config/settings';
import { AnkimcpError, LostReplyError } from '../errors';
import { sentences } from '../wording';
import { Kinds } from './kinds';
import { Pruning } from './pruning';
import { type Change, type Entry, Recording, type Site } from './recording';
import { Records } from './records';

export interface Recorded {
  /** Missing when nothing changed, or when nothing was recorded. */
  changeId?: string;
  warning?: string;
}

const OVER_THE_LIMIT =
  'This change alone is over ANKIMCP_JOURNAL_MB: earlier changes can no longer be undone, and this one only until the next.';

/** Keeps the state of the things that a write touches, before and after it, so that it can be undone. */
@Injectable()
export class Journal {
  constructor(
    private readonly settings: Settings,
    private readonly anki: AnkiClient,
    private readonly kinds: Kinds,
    private readonly records: Records,
    private readonly pruning: Pruning,
  ) {}

  /** Runs `write` and adds the change's id to its result. The caller holds the lock of each place in `site`. */
  async record<R extends object>(
    entry: Entry,
    site: Site,
    write: (change: Change) => Promise<R>,
  ): Promise<R & Recorded> {
    if (!this.settings.journal) {
      const nothing = (): Promise<void> => Promise.resolve();
      const unknown = (): Promise<boolean> => Promise.resolve(false);
      const steps = { touch: nothing, expect: nothing, checkpoint: nothing, hasTakenEffect: unknown };
      return write({ ...steps, summary: '', added() {}, warn() {}, leaveOpen() {} });
    }
    const change = new Recording(entry, site, this.kinds, this.records, this.anki);
    await change.begin();

    const stops = [...this.kinds.all.values()].map((kind) =>
      kind.watch?.(this.kinds.place(kind), (written) => change.witnessed({ ...written, kind: kind.name })),
    );
    if (site.places.anki) stops.push(this.anki.afterEachWrite(() => change.readAlongWithWrite()));
    const [outcome] = await Promise.allSettled([write(change)]);
    for (const stop of stops) stop?.();

    if (outcome.status === 'rejected' && outcome.reason instanceof LostReplyError) change.leaveOpen();
    const changeId = await this.finish(change);
    if (outcome.status === 'rejected') {
      const error: unknown = outcome.reason;
      if (changeId && error instanceof AnkimcpError) {
        error.message += ` Whatever it changed is in the journal as change ${changeId}.`;
      }
      throw error;
    }
    const own = (outcome.value as Recorded).warning ?? '';
    const warning = sentences(own, ...[...change.warnings].filter((text) => !own.includes(text)));
    return { ...outcome.value, ...(changeId && { changeId }), ...(warning && { warning }) };
  }

  private async finish(change: Recording): Promise<string | undefined> {
    await change.finish();
    if (change.size === 0) return undefined;
    const bytes = change.size + (change.hasBackups ? await this.pruning.bytesOf(change.id) : 0);
    if (bytes > this.settings.journalMegabytes * MIB) change.warn(OVER_THE_LIMIT);
    this.pruning.afterWriting(bytes);
    return change.id;
  }
}

@Global()
@Module({ providers: [Journal, Kinds, Records, Pruning], exports: [Journal, Kinds, Records, Pruning] })
export class JournalModule {}
