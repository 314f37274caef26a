import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  allMediaNames,
  Collection,
  digestOf,
  eachMediaFile,
  eachNoteMatching,
  escape,
  fieldsOf,
  mediaDigests,
  putMedia,
} from '../../collection';
import { writeWhole } from '../../config/whole-file';
import { MediaMentions, plainKey } from '../../content/media-mentions';
import { defineKind, type Restoring, keysOf } from '../../journal';
import { quote } from '../../toolkit';

const MOST_SEARCHED_BY_NAME = 25;
const SIGNS_OF_A_FILE = ['src', 'data', 'href', 'url(', '[sound:', 'includegraphics'];

/** A media file, known by its name on disk and the hash of its content. */
export const mediaFiles = defineKind<string, { content: string }, string>({
  ...{ name: 'media', noun: 'media file', stage: 'leftovers' },

  async read(collection, names, backup) {
    if (!backup)
      return (await mediaDigests(collection, names)).map((content) => (content ? { content } : null));
    const states = [];
    for await (const [name, bytes] of eachMediaFile(collection, names)) {
      states.push(bytes && { content: digestOf(bytes) });
      if (!bytes) continue;
      const copyName = randomUUID();
      await writeWhole(join(await backup.folder(), copyName), bytes);
      backup.keep(name, copyName);
    }
    return states;
  },

  async restore(collection, steps, restoring) {
    // First, since a disk may take a name that goes and one that returns for the same file.
    await remove(collection, keysOf(steps.filter(({ target }) => !target)), restoring);
    for (const { key, target, kept } of steps) {
      if (!target) continue;
      const stored = await putMedia(collection, key, await readFile(join(restoring.folder, kept ?? '')));
      if (stored !== key) restoring.warn(`Anki named it ${quote(stored)}.`);
    }
  },
});

async function remove(collection: Collection, names: string[], restoring: Restoring): Promise<void> {
  if (names.length === 0) return;
  // A file that answers to the name, but has other capitals, is not the one that was added.
  const onDisk = new Set((await allMediaNames(collection)).map((name) => name.normalize()));
  const surplus = names.filter((name) => onDisk.has(name.normalize()));
  const look = async (): Promise<string[]> => {
    const used = restoring.force ? new Set() : await keysInUse(collection, names);
    return surplus.filter((name) => !used.has(plainKey(name)));
  };
  const removed = await collection.lookAndWrite(look, (unused) =>
    Promise.all(unused.map((filename) => collection.call('deleteMediaFile', { filename }))),
  );
  if (removed.length < surplus.length) restoring.warn('A file that a note uses is removed only with force.');
}

/** Each search reads every note, so many files, or one that a field may spell otherwise, share one. */
async function keysInUse(collection: Collection, names: string[]): Promise<Set<string>> {
  const isPlain = names.length <= MOST_SEARCHED_BY_NAME && names.every((name) => /^[\w.-]+$/.test(name));
  const query = (isPlain ? names : SIGNS_OF_A_FILE).map((text) => `"${escape(text)}"`).join(' or ');
  const mentions = new MediaMentions(names);
  const used = new Set<string>();
  for await (const note of eachNoteMatching(collection, query)) {
    for (const key of mentions.in(fieldsOf(note).join('\n'))) used.add(key);
  }
  return used;
}
