import { createHash } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MIB } from '../config/limits';
import { UnavailableError } from '../errors';
import { AnkiPackage } from './apkg/anki-package';
import type { Collection } from './collection';
import { isRefusal, onRefusal } from './refusal';

// Files on their way into and out of a collection.

// Above this, the old AnkiConnect freezes Anki for seconds while it reads the request.
const INLINE_BYTES = MIB;
/** Anki cannot see this computer's disk. */
export class OtherComputerError extends UnavailableError {}

export async function inTemporaryFolder<T>(
  collection: Collection,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join((await collection.sharedFolder?.()) ?? tmpdir(), 'ankimcp-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Puts a file in the media folder, and returns the name that Anki used. */
export function sendMedia(
  collection: Collection,
  file: { filename: string; deleteExisting: boolean },
  bytes: Buffer,
): Promise<string> {
  const inline = (): Promise<string> =>
    collection.call('storeMediaFile', { ...file, data: bytes.toString('base64') });
  if (bytes.length <= INLINE_BYTES) return inline();
  return inTemporaryFolder(collection, async (folder) => {
    const path = join(folder, 'media');
    await writeFile(path, bytes);
    return collection.call('storeMediaFile', { ...file, path }).catch(onRefusal('noFile', inline));
  });
}

/** Lends `use` a package of just these notes. */
export function withExported<T>(
  collection: Collection,
  wanted: { notes: number[]; changing?: number[] },
  use: (exported: AnkiPackage) => T,
): Promise<T> {
  return inTemporaryFolder(collection, async (folder) => {
    const path = join(folder, 'export.apkg');
    await collection.call('exportNotes', { ...wanted, path });
    return AnkiPackage.with(path, use);
  });
}

/** For `.catch()`: undefined when Anki will not or cannot write a package that we can read. */
export function unlessExported(error: unknown): undefined {
  if (!(error instanceof OtherComputerError || isRefusal(error))) throw error;
}

export const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');
