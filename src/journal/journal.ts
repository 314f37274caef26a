import { Global, Injectable, Module } from '@nestjs/common';
import { Settings } from '../config/settings';
import { AnkimcpError } from '../errors';
import { sentences } from '../wording';
import type { Change, Entry, Site } from './change';
import { Kinds } from './kinds';
import { Pruning } from './pruning';
import { Recording } from './recording';
import { Records } from './records';
import { placedIn } from './things';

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
    private readonly kinds: Kinds,
    private readonly records: Records,
    private readonly pruning: Pruning,
  ) {}

  /** Runs `write` and adds the change's id to its result. The caller holds the lock of each collection in `site`. */
  async record<R extends object>(
    entry: Entry,
    site: Site,
    write: (change: Change) => Promise<R>,
  ): Promise<R & Recorded> {
    // A change of both collections says where each thing is, unless that is Anki.
    const source = site.places.anki ? 'anki' : 'store';
    const touches = placedIn(source, entry.touches ?? []);
    const change = new Recording({ ...entry, touches }, site, this.kinds, this.records, this.settings);
    await change.begin();

    const followed = this.settings.journal ? site.collections : [];
    const stops = followed.map((each) => each.afterEachWrite(() => change.readAlongWithWrite()));
    const [outcome] = await Promise.allSettled([(async () => write(change.in(source)))()]);
    for (const stop of stops) stop();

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
}

@Global()
@Module({ providers: [Journal, Kinds, Records, Pruning], exports: [Journal, Kinds, Records, Pruning] })
export class JournalModule {}
