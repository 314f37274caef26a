import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { MIB } from '../../config/limits';
import { Settings } from '../../config/settings';
import { AnkimcpError, LostReplyError } from '../../errors';
import { prose } from '../../toolkit';
import { type Change, type Plan, Recording } from './change';
import { isInStore, Kinds, type Named, namedBy } from './kinds';
import { Pruning } from './pruning';
import { Records } from './records';
import { TemporaryDecks } from './temporary-decks';

/** The result keys of every tool that records. */
export const recorded = { changeId: z.string().optional(), warning: prose };

export interface Recorded {
  /** Missing when nothing changed, or when nothing was recorded. */
  changeId?: string;
  warning?: string;
}

const OVER_THE_LIMIT =
  'This change alone is over ANKIMCP_JOURNAL_MB: earlier changes can no longer be undone, and this one only until the next.';

const UNRECORDED: Change = {
  touch: () => Promise.resolve(),
  added: () => undefined,
  addedSoFar: () => Promise.resolve(),
  expectNotes: () => undefined,
  warn: () => undefined,
};

/** Keeps the state of the things that a write touches, before and after it, so that it can be undone. */
@Injectable()
export class Journal {
  private readonly storeTurn = new Mutex();

  constructor(
    private readonly settings: Settings,
    private readonly anki: AnkiClient,
    private readonly kinds: Kinds,
    private readonly records: Records,
    private readonly pruning: Pruning,
    private readonly temporaryDecks: TemporaryDecks,
  ) {}

  /** Runs `write` and adds the change's id to its result. Records do not nest. */
  async record<R extends object>(plan: Plan, write: (change: Change) => Promise<R>): Promise<R & Recorded> {
    if (!this.settings.journal) return write(UNRECORDED);
    const named = namedBy(plan.touches ?? {});
    return this.inTurn(named, () => this.recordNamed(plan, named, write));
  }

  /** Two writes to one thing must not overlap, or undoing either would take back both. Anki's tools take turns already. */
  inTurn<R>(things: Named[], work: () => Promise<R>): Promise<R> {
    return things.some(isInStore) ? this.storeTurn.runExclusive(work) : work();
  }

  /** As `record`, for a caller that already has its turn. */
  async recordNamed<R extends object>(
    plan: Plan,
    named: Named[],
    write: (change: Change) => Promise<R>,
  ): Promise<R & Recorded> {
    if (!named.some(isInStore)) await this.temporaryDecks.tidyUp();
    const change = new Recording(plan, this.kinds, this.records, this.anki);
    // An optional record is written only afterwards, and a write to the store tells what it found.
    await change.touchNamed(plan.optional ? named.filter((thing) => !isInStore(thing)) : named);

    const stops = [
      this.anki.afterEachWrite(() => change.readAlongWithWrite()),
      this.kinds.afterEachStoreWrite((written, place) => change.wroteInStore(written, place)),
    ];
    const [outcome] = await Promise.allSettled([write(change)]);
    for (const stop of stops) stop();

    const isReplyLost = outcome.status === 'rejected' && outcome.reason instanceof LostReplyError;
    const changeId = await this.finish(change, isReplyLost);
    if (outcome.status === 'rejected') {
      const error: unknown = outcome.reason;
      if (changeId && error instanceof AnkimcpError) {
        error.message += ` Whatever it changed is in the journal as change ${changeId}.`;
      }
      throw error;
    }
    const own = (outcome.value as Recorded).warning ?? '';
    const warnings = [own, ...[...change.warnings].filter((text) => !own.includes(text))];
    return { ...outcome.value, changeId, warning: warnings.join(' ').trim() || undefined };
  }

  private async finish(change: Recording, isReplyLost: boolean): Promise<string | undefined> {
    await change.finish(isReplyLost);
    if (change.size === 0) return undefined;
    const bytes = change.size + (change.hasBackups ? await this.pruning.bytesOf(change.id) : 0);
    if (bytes > this.settings.journalMegabytes * MIB) change.warn(OVER_THE_LIMIT);
    this.pruning.afterWriting(bytes);
    return change.id;
  }
}
