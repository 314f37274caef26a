import { setTimeout as sleep } from 'node:timers/promises';
import { UnavailableError } from '../../../../errors';
import type { Outcome } from '../../../requests/link';

const LONGEST_WAIT_MS = 15_000;

const UNFINISHED =
  "Anki's sync has not finished. Either it is a long one, or Anki is asking the user which collection to keep. " +
  "Ask them to look at Anki's window: Upload loses what other devices changed since the last sync, and Download what was changed here. Anki answers nothing else until then.";

/** The rewrite answers `sync` only once the user has answered Anki's question, if it asks one. No call waits for that. */
export class WaitingSync {
  /** How it ended, if that was badly and after its call had given up. */
  notice?: string;
  private pending?: Promise<unknown>;

  constructor(private readonly timeoutMs: number) {}

  async follow(syncing: Promise<Outcome[]>): Promise<Outcome[]> {
    const outcomes = await within(syncing, Math.min(LONGEST_WAIT_MS, 3 * this.timeoutMs));
    if (outcomes) return outcomes;
    this.pending = syncing
      .then((late) => late.find(({ error }) => error)?.error)
      .then((error) => error && (this.notice = `The sync that was still under way has failed: ${error}`))
      .catch(() => undefined)
      .finally(() => (this.pending = undefined));
    throw new UnavailableError(UNFINISHED);
  }

  /** A write that was sent now might be carried out long after its call had failed. */
  async requireFinished(): Promise<void> {
    if (this.pending) await within(this.pending, Math.min(LONGEST_WAIT_MS, this.timeoutMs));
    if (this.pending) throw new UnavailableError(`Nothing was sent. ${UNFINISHED}`);
  }
}

const within = <T>(work: Promise<T>, ms: number): Promise<T | undefined> =>
  Promise.race([work, sleep(ms, undefined, { ref: false })]);
