import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Call, Outcome } from '../../../requests/link';
import { passingName } from '../../packages';

/** A sandboxed Anki, as from Flatpak, has a temporary folder of its own. So it exports into one that we share. */
export async function exportingVia<T extends Outcome>(
  folder: string,
  calls: Call[],
  send: (calls: Call[]) => Promise<T[]>,
): Promise<T[]> {
  const exports: { index: number; theirs: string; ours: string }[] = [];
  const redirected = calls.map((call, index) => {
    if (call.action !== 'exportNotes') return call;
    const theirs = join(folder, passingName());
    exports.push({ index, theirs, ours: (call.params as { path: string }).path });
    return { ...call, params: { ...call.params, path: theirs } };
  });
  try {
    const outcomes = await send(redirected);
    for (const { index, theirs, ours } of exports) {
      if (outcomes[index]?.error === null) await copyFile(theirs, ours);
    }
    return outcomes;
  } finally {
    for (const { theirs } of exports) await rm(theirs, { force: true });
  }
}
