import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  AnkiClient,
  digestOf,
  eachMediaFile,
  eachNoteMatching,
  escape,
  fieldsOf,
  mediaNamesIn,
  sendMedia,
} from '../../anki';
import { writeWhole } from '../../config/whole-file';
import { defineKind, keysOf } from '../../journal';
import { quote } from '../../toolkit';

const MOST_SEARCHED_BY_NAME = 25;

/** A media file, known by the hash of its content. */
export const mediaFiles = defineKind<AnkiClient, string, { content: string }, string>({
  ...{ name: 'media', noun: 'media file', place: AnkiClient, stage: 'leftovers' },

  async read(anki, names, backup) {
    if (!backup)
      return (await anki.call('mediaDigests', { names })).map((content) => (content ? { content } : null));
    const states = [];
    for await (const [name, bytes] of eachMediaFile(anki, names)) {
      states.push(bytes && { content: digestOf(bytes) });
      if (!bytes) continue;
      const copyName = randomUUID();
      await writeWhole(join(await backup.folder(), copyName), bytes);
      backup.keep(name, copyName);
    }
    return states;
  },

  async restore(anki, steps, restoring) {
    for (const { key, target, kept } of steps) {
      if (!target) continue;
      const stored = await sendMedia(
        anki,
        { filename: key, deleteExisting: true },
        await readFile(join(restoring.folder, kept ?? '')),
      );
      if (stored !== key) restoring.warn(`Anki named it ${quote(stored)}.`);
    }

    const surplus = keysOf(steps.filter(({ target }) => !target));
    const used = restoring.force ? new Set() : await namesInUse(anki, surplus);
    const unused = surplus.filter((name) => !used.has(name.toLowerCase()));
    if (unused.length < surplus.length) restoring.warn('A file that a note uses is removed only with force.');
    await Promise.all(unused.map((filename) => anki.call('deleteMediaFile', { filename })));
  },
});

/** In lower case. Each search reads every note, so many files, or one that a field may spell otherwise, share one. */
async function namesInUse(anki: AnkiClient, names: string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const isPlain = names.length <= MOST_SEARCHED_BY_NAME && names.every((name) => /^[\w.-]+$/.test(name));
  const query = (isPlain ? names : ['src', 'data', '[sound:'])
    .map((text) => `"${escape(text)}"`)
    .join(' or ');
  const used = new Set<string>();
  for await (const note of eachNoteMatching(anki, query)) {
    for (const name of fieldsOf(note).flatMap(mediaNamesIn)) used.add(name);
  }
  return used;
}
