import { Global, Injectable, Module } from '@nestjs/common';
import { AnkiClient } from '../anki';
import { Settings } from '../config/settings';
import { AnkimcpError } from '../errors';
import { sentences } from '../wording';
import type { Change, Entry, Site } from './change';
import { Kinds } from './kinds';
import { Pruning } from './pruning';
import { Recording } from './recording';
import { Records } from './records';

export interface Recorded {
  /** Missing when nothing changed, or when nothing was recorded. */
  changeId?: string;
  warning?: string;
}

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
    const change = new Recording(entry, site, this.kinds, this.records, this.anki, this.settings);
    await change.begin();

    const stops = this.watch(change, site);
    const [outcome] = await Promise.allSettled([(async () => write(change))()]);
    for (const stop of stops) stop?.();

    await change.finish(outcome.status === 'rejected' ? outcome.reason : undefined);
    const changeId = change.isOnDisk ? change.id : undefined;
    if (changeId) this.pruning.afterWriting();
    if (outcome.status === 'rejected') {
      const error: unknown = outcome.reason;
      if (changeId && error instanceof AnkimcpError) {
        error.message += ` Whatever it changed is in the journal as change ${changeId}.`;
      }
      throw error;
    }
    const own = (outcome.value as Recorded).warning ?? '';
    const others = [...change.warnings].filter((text) => !own.includes(text));
    const warning = sentences(change.guard.notice, own, ...others);
    return { ...outcome.value, ...(changeId && { changeId }), ...(warning && { warning }) };
  }

  /** Lets the change hear of each write to its places. Gives the stops. */
  private watch(change: Recording, { places }: Site): ((() => void) | undefined)[] {
    const stops = [...this.kinds.all.values()].map((kind) => {
      const ofKind = <T>(writes: T[]): (T & { kind: string })[] =>
        writes.map((write) => ({ ...write, kind: kind.name }));
      return kind.watch?.(this.kinds.place(kind), {
        check: (writes) => change.aboutToCommit(ofKind(writes)),
        committed: (writes) => ofKind(writes).forEach((write) => change.witnessed(write)),
      });
    });
    if (!places.anki || !this.settings.journal) return stops;
    return [...stops, this.anki.afterEachWrite(() => change.readAlongWithWrite())];
  }
}

@Global()
@Module({ providers: [Journal, Kinds, Records, Pruning], exports: [Journal, Kinds, Records, Pruning] })
export class JournalModule {}
