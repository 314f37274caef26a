import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { AnkiClient } from '../client/anki-client';

// Anki reads and writes packages on its own disk. When that is not ours, its media folder is the one way across.

/** Runs `use` with the path that a copy of our package has on Anki's disk. */
export async function withUploaded<T>(
  anki: AnkiClient,
  path: string,
  use: (pathThere: string) => Promise<T>,
): Promise<T> {
  const data = await readFile(path, 'base64');
  const [folder, filename] = await Promise.all([
    anki.call('getMediaDirPath'),
    anki.call('storeMediaFile', { filename: newName(), data, deleteExisting: false }),
  ]);
  try {
    return await use(`${folder}/${filename}`);
  } finally {
    // A file left behind is harmless, and must not hide how `use` went.
    await anki.call('deleteMediaFile', { filename }).catch(() => undefined);
  }
}

/** The package that `write` has Anki write, if it does. Its calls must start at once, so that the fetch follows them. */
export async function downloaded(
  anki: AnkiClient,
  write: (pathThere: string) => Promise<unknown>,
): Promise<Buffer | undefined> {
  const filename = newName();
  const folder = await anki.call('getMediaDirPath');
  const [, data] = await Promise.all([
    write(`${folder}/${filename}`),
    anki.call('retrieveMediaFile', { filename }),
    anki.call('deleteMediaFile', { filename }),
  ]);
  return data === false ? undefined : Buffer.from(data, 'base64');
}

const newName = (): string => `ankimcp-${randomUUID()}.apkg`;
