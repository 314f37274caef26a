import type { ReportProgress, ToolCall } from '../../toolkit';
import { chunks } from '../history/lists';

// Most clients give up on a call after a minute, but a tunnel may after 25 s.
const CALL_BUDGET_MS = 20_000;

/** How long work may go on, and whom to tell how far it is. */
export interface Pace {
  progress: ReportProgress;
  shouldStop: () => boolean;
}

export function paceOf({ progress, signal }: ToolCall): Pace {
  const deadline = Date.now() + CALL_BUDGET_MS;
  return { progress, shouldStop: () => signal.aborted || Date.now() > deadline };
}

/** Works through the items until it is time to stop, and gives the number left. The first chunk always runs. */
export async function inChunks<T>(
  items: T[],
  size: number,
  pace: Pace,
  work: (chunk: T[]) => Promise<void>,
): Promise<number> {
  let done = 0;
  for (const chunk of chunks(items, size)) {
    if (done > 0 && pace.shouldStop()) break;
    await work(chunk);
    done += chunk.length;
    pace.progress(done, items.length);
  }
  return items.length - done;
}
