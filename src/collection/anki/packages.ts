import { randomUUID } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { difference } from 'es-toolkit';
import { MIB } from '../../config/limits';
import type { AnkiPackage } from '../apkg/anki-package';
import { inTemporaryFolder, OtherComputerError, sendMedia } from '../files';
import { lookIfLost, onRefusal } from '../refusal';
import type { Anki } from './actions/vocabulary';

// Handing Anki a package. It reads its own disk, which may not be ours; then its media folder is the one way across.

// It takes about ten seconds to read this much, and four times that for double.
const MAX_UPLOAD_BYTES = 12 * MIB;

export const passingName = (): string => `ankimcp-${randomUUID()}.apkg`;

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

  return inTemporaryFolder(anki, async (folder) => {
    const path = join(folder, 'import.apkg');
    await copy.save(path);
    return use(path).catch(onRefusal('noFile', () => throughMedia(path)));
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
