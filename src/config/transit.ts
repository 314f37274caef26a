import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from './home';
import type { Settings } from './settings';

// Files on their way in or out. Each has a folder of its own, which goes once it is an hour old.

const TRANSIT = 'transit';
const KEPT_MS = 3_600_000;
const MAX_NAME_BYTES = 240;

export const transitFolder = ({ home }: Settings, id: string): string => join(home, TRANSIT, id);

/** The folder that holds them all, cleared of the old ones. */
export async function sweptTransit(settings: Settings): Promise<string> {
  const root = await homeFolder(settings, TRANSIT);
  for (const id of await readdir(root)) {
    // Another server may be at the same work, or still have the file open.
    await stat(join(root, id))
      .then(({ mtimeMs }) => (Date.now() - mtimeMs > KEPT_MS ? removeTransit(settings, id) : undefined))
      .catch(() => undefined);
  }
  return root;
}

export function removeTransit(settings: Settings, id: string): Promise<void> {
  return rm(transitFolder(settings, id), { recursive: true, force: true, maxRetries: 3 });
}

/** Someone else's name for a file, kept as far as any disk allows. */
export function safeName(name: string): string {
  const plain = name
    .replace(/[\\/:*?"<>|\p{Cc}]|^\.*$|[. ]$/gu, '_')
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_');
  const [, stem = '', extension = ''] = /^(.*?)(\.\w{1,10})?$/s.exec(plain) ?? [];
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_NAME_BYTES - extension.length));
  return stem.slice(0, read) + extension;
}
