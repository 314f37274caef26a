import { createHash, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AnkiClient } from '../../../anki/client/anki-client';
import { onAnkiError } from '../../../anki/client/anki-error';
import { mediaNamesIn } from '../../../anki/apkg/anki-package';
import { escape } from '../../../anki/search';
import { quote } from '../../../toolkit';
import { chunks, keysOf } from '../lists';
import { writeWhole } from '../records';
import type { Kind } from '../things';

const FILES_PER_REQUEST = 25;

/** A media file, known by the hash of its content. */
export function media(anki: AnkiClient): Kind<string, { content: string }, string> {
  return {
    noun: 'media file',

    async read(names, backup) {
      const readOne = async (filename: string): Promise<{ content: string } | null> => {
        const data = await anki.call('retrieveMediaFile', { filename });
        if (data === false) return null;
        const bytes = Buffer.from(data, 'base64');
        const content = createHash('sha256').update(bytes).digest('hex');
        if (backup) {
          const copyName = randomUUID();
          await writeWhole(join(await backup.folder(), copyName), bytes, true);
          backup.keep(filename, copyName);
        }
        return { content };
      };
      const states = [];
      for (const some of chunks(names, FILES_PER_REQUEST))
        states.push(...(await Promise.all(some.map(readOne))));
      return states;
    },

    async restore(steps, restoring) {
      for (const { key, target, kept } of steps) {
        if (!target) continue;
        const stored = await putBack(anki, key, join(restoring.folder, kept ?? ''));
        if (stored !== key) restoring.warn(`Anki named it ${quote(stored)}.`);
      }

      const surplus = keysOf(steps.filter(({ target }) => !target));
      const used = restoring.force ? new Set() : await namesInUse(anki, surplus);
      const unused = surplus.filter((name) => !used.has(name.toLowerCase()));
      if (unused.length < surplus.length)
        restoring.warn('A file that a note uses is removed only with force.');
      await Promise.all(unused.map((filename) => anki.call('deleteMediaFile', { filename })));
    },
  };
}

/** By path where Anki can see our disk, since the old add-on takes minutes to read a very large request. */
async function putBack(anki: AnkiClient, filename: string, path: string): Promise<string> {
  const file = { filename, deleteExisting: true };
  const byValue = async (): Promise<string> =>
    anki.call('storeMediaFile', { ...file, data: await readFile(path, 'base64') });
  return anki.call('storeMediaFile', { ...file, path }).catch(onAnkiError('noFile', byValue));
}

/** In lower case. Each search reads every note, so many files, or one that a field may spell otherwise, share one. */
async function namesInUse(anki: AnkiClient, names: string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const isPlain = names.length <= FILES_PER_REQUEST && names.every((name) => /^[\w.-]+$/.test(name));
  const query = (isPlain ? names : ['src', 'data', '[sound:'])
    .map((text) => `"${escape(text)}"`)
    .join(' or ');
  const notes = await anki.call('notesInfo', { notes: await anki.call('findNotes', { query }) });
  const fields = notes.flatMap((note) => Object.values(note?.fields ?? {}));
  return new Set(fields.flatMap(({ value }) => mediaNamesIn(value)));
}
