import { createHash, randomUUID } from 'node:crypto';
import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { difference } from 'es-toolkit';
import { MIB } from '../config/limits';
import { UnavailableError } from '../errors';
import type { Anki } from './actions/vocabulary';
import { AnkiPackage } from './apkg/anki-package';
import { isAnkiError, lookIfLost, onAnkiError } from './client/anki-error';

// Handing Anki a file. It reads its own disk, which may not be ours; then its media folder is the one way across.

// Above this, the old AnkiConnect freezes Anki for seconds while it reads the request.
const INLINE_BYTES = MIB;
// It takes about ten seconds to read this much, and four times that for double.
const MAX_UPLOAD_BYTES = 12 * MIB;

/** Anki cannot see this computer's disk. */
export class OtherComputerError extends UnavailableError {}

export const passingName = (): string => `ankimcp-${randomUUID()}.apkg`;

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'ankimcp-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Puts a file in the media folder, and returns the name that Anki used. */
export function sendMedia(
  anki: Anki,
  file: { filename: string; deleteExisting: boolean },
  bytes: Buffer,
): Promise<string> {
  const inline = (): Promise<string> =>
    anki.call('storeMediaFile', { ...file, data: bytes.toString('base64') });
  if (bytes.length <= INLINE_BYTES) return inline();
  return inTemporaryFolder(async (folder) => {
    const path = join(folder, 'media');
    await writeFile(path, bytes);
    return anki.call('storeMediaFile', { ...file, path }).catch(onAnkiError('noFile', inline));
  });
}

/** Runs `use` with a path at which Anki finds the package. Only a backup is sent however large it is. */
export function sendPackage<T>(
  anki: Anki,
  copy: AnkiPackage,
  use: (path: string) => Promise<T>,
  maxBytes = MAX_UPLOAD_BYTES,
): Promise<T> {
  async function throughMedia(path: string): Promise<T> {
    if ((await stat(path)).size > maxBytes) {
      throw new OtherComputerError(
        `Anki cannot see this computer's files, and the package is over the ${maxBytes / MIB} MiB that can be sent to it. Import it in Anki with File > Import.`,
      );
    }
    const file = { filename: passingName(), deleteExisting: false };
    const folder = await anki.call('getMediaDirPath');
    const filename = await sendMedia(anki, file, await readFile(path));
    // A file left behind is harmless, and must not hide how `use` went.
    return use(`${folder}/${filename}`).finally(() =>
      anki.call('deleteMediaFile', { filename }).catch(() => {}),
    );
  }

  return inTemporaryFolder(async (folder) => {
    const path = join(folder, 'import.apkg');
    await copy.save(path);
    return use(path).catch(onAnkiError('noFile', () => throughMedia(path)));
  });
}

/** Gives the ids of the notes that arrived. AnkiConnect gives no counts, so the collection is compared. */
export function importPackage(anki: Anki, copy: AnkiPackage): Promise<number[]> {
  const everyNote = (): Promise<number[]> => anki.call('findNotes', { query: 'deck:*' });
  return sendPackage(anki, copy, async (path) => {
    // After a lost reply, the reads that went with the import are sent again, and both see its notes.
    const earlier = await everyNote();
    // In one request, so that a note which a sync or the user adds meanwhile is not taken for an imported one.
    const importing = Promise.all([everyNote(), anki.call('importPackage', { path }), everyNote()]);
    return lookIfLost(
      importing.then(([before, , after]) => difference(after, before)),
      async () => {
        const arrived = difference(await everyNote(), earlier);
        // An import is all or nothing, so one new note shows that it ran.
        return arrived.length > 0 && arrived;
      },
    );
  });
}

/** Lends `use` a package of just these notes. */
export function withExported<T>(
  anki: Anki,
  wanted: { notes: number[]; changing?: number[] },
  use: (exported: AnkiPackage) => T,
): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const path = join(folder, 'export.apkg');
    await anki.call('exportNotes', { ...wanted, path });
    return AnkiPackage.with(path, use);
  });
}

/** For `.catch()`: undefined when Anki will not or cannot write a package that we can read. */
export function unlessExported(error: unknown): undefined {
  if (!(error instanceof OtherComputerError || isAnkiError(error))) throw error;
}

export const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');
