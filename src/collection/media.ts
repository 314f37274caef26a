import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { chunk, uniq } from 'es-toolkit';
import { isMissing, legalName, mediaKey, newFileName, sourcesIn } from '../content/media-names';
import type { Collection } from './collection';
import { digestOf, sendMedia } from './files';

// The media folder's files, under the names that they have on disk. Anki alters the name of whatever it reads or
// stores, so a file whose name it would alter is reached through our own disk.

const FILES_PER_REQUEST = 25;
const PATTERN_CHARACTERS = 16;

export const allMediaNames = (collection: Collection): Promise<string[]> =>
  collection.call('getMediaFilesNames', { pattern: '*' });

/**
 * The files that may be this name in another case or form, or as Anki shortened it or added a hash to it.
 * Only a pattern shows how the disk spells a name: asked for a plain one, AnkiConnect repeats it.
 */
export function mediaNamesLike(collection: Collection, name: string): Promise<string[]> {
  const stem = parse(name.normalize()).name.slice(0, PATTERN_CHARACTERS);
  // Other letters may be decomposed on disk, and ss may be ß.
  const certain = stem.match(/[a-rt-zA-RT-Z0-9\p{Unified_Ideograph}]/gu) ?? [];
  const classes = certain.map((each) => `[${each.toLowerCase()}${each.toUpperCase()}]*`);
  return collection.call('getMediaFilesNames', {
    pattern: `${name.startsWith('.') ? '.' : ''}*${classes.join('')}`,
  });
}

/** The files that these fields show or play, and the media folder lacks. */
export async function missingMedia(collection: Collection, fields: string[]): Promise<string[]> {
  const sources = uniq(fields.flatMap(sourcesIn));
  // Listing a large folder takes longer than looking for each file.
  const folder = sources.length > 0 && (await collection.mediaFolder?.());
  const unseen = sources.filter((source) => !(folder && existsSync(join(folder, basename(source)))));
  if (unseen.length === 0) return [];
  const present = new Set((await allMediaNames(collection)).map(mediaKey));
  return unseen.filter((source) => isMissing(source, present));
}

/** Null where there is no such file. */
export async function readMedia(collection: Collection, name: string): Promise<Buffer | null> {
  const folder = name !== legalName(name) && (await collection.mediaFolder?.());
  if (folder) {
    const path = join(folder, basename(name));
    return existsSync(path) ? readFile(path) : null;
  }
  const data = await collection.call('retrieveMediaFile', { filename: name });
  return data === false ? null : Buffer.from(data, 'base64');
}

export async function* eachMediaFile(
  collection: Collection,
  names: string[],
): AsyncGenerator<[name: string, bytes: Buffer | null]> {
  for (const some of chunk(names, FILES_PER_REQUEST)) {
    const found = await Promise.all(some.map((name) => readMedia(collection, name)));
    for (const [i, bytes] of found.entries()) yield [some[i] ?? '', bytes];
  }
}

/** The `digestOf` each file. Null where there is no such file. */
export async function mediaDigests(collection: Collection, names: string[]): Promise<(string | null)[]> {
  const legal = names.filter((name) => name === legalName(name));
  const found = await collection.call('mediaDigests', { names: legal });
  const digests = new Map(legal.map((name, at) => [name, found[at]]));
  const others = names.filter((name) => !digests.has(name));
  for await (const [name, bytes] of eachMediaFile(collection, others))
    digests.set(name, bytes && digestOf(bytes));
  return names.map((name) => digests.get(name) ?? null);
}

/** Writes or replaces the file of just this name, which notes may use. Gives another name if Anki had to choose it. */
export async function putMedia(collection: Collection, name: string, bytes: Buffer): Promise<string> {
  if (name !== newFileName(name) && (await putThroughDisk(collection, name, bytes))) return name;
  return sendMedia(collection, { filename: name, deleteExisting: true }, bytes);
}

/** Anki notices such a file at its next sync, as it does any that a person copies there. */
async function putThroughDisk(collection: Collection, name: string, bytes: Buffer): Promise<boolean> {
  const folder = await collection.mediaFolder?.();
  if (!folder) return false;
  const passing = `ankimcp-${randomUUID()}`;
  try {
    await writeFile(join(folder, passing), bytes, { flag: 'wx', flush: true });
    // Another computer, or a sandbox around us, may have a folder at the same path.
    const isAnkis = (await collection.call('getMediaFilesNames', { pattern: passing })).length > 0;
    if (isAnkis) await rename(join(folder, passing), join(folder, basename(name)));
    return isAnkis;
  } finally {
    await rm(join(folder, passing), { force: true });
  }
}
