import type { ReportProgress } from './progress';

// Most clients give up on a call after a minute, but a tunnel may after 25 s.
const CALL_BUDGET_MS = 20_000;

/** How long a call may go on, and whom to tell how far it is. The second argument of `run` and `plan`. */
export class Pace {
  /** Set by the writer, to put each step on record. */
  afterStep?: (isLast: boolean) => Promise<void>;
  private readonly deadline: number;

  constructor(
    readonly progress: ReportProgress,
    /** Fires when the caller gives up. */
    readonly signal: AbortSignal,
    private readonly budgetMs = CALL_BUDGET_MS,
  ) {
    this.deadline = Date.now() + budgetMs;
  }

  /**
   * Works through the items until it is time to stop, and gives the number left. The first step always runs.
   * `work` returns a number if it took up only so many of those that it was offered.
   */
  async inSteps<T>(items: T[], size: number, work: (some: T[]) => Promise<number | void>): Promise<number> {
    // Each repeated call plans anew, so a plan that used up the time would leave one step a call.
    const deadline = Math.max(this.deadline, Date.now() + this.budgetMs / 2);
    let done = 0;
    while (done < items.length && (done === 0 || (!this.signal.aborted && Date.now() < deadline))) {
      const some = items.slice(done, done + size);
      done += (await work(some)) ?? some.length;
      await this.afterStep?.(done >= items.length);
      this.progress(done, items.length);
    }
    return items.length - done;
  }
}
