import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { chunk, uniq } from 'es-toolkit';
import { isMissing, legalName, mediaKey, newFileName, sourcesIn } from '../content/media-names';
import type { Anki } from './actions/vocabulary';
import { digestOf, sendMedia } from './files';

// The media folder's files, under the names that they have on disk. Anki alters the name of whatever it reads or
// stores, so a file whose name it would alter is reached through our own disk.

const FILES_PER_REQUEST = 25;
const PATTERN_CHARACTERS = 16;

export const allMediaNames = (anki: Anki): Promise<string[]> =>
  anki.call('getMediaFilesNames', { pattern: '*' });

/**
 * The files that may be this name in another case or form, or as Anki shortened it or added a hash to it.
 * Only a pattern shows how the disk spells a name: asked for a plain one, AnkiConnect repeats it.
 */
export function mediaNamesLike(anki: Anki, name: string): Promise<string[]> {
  const stem = parse(name.normalize()).name.slice(0, PATTERN_CHARACTERS);
  // Other letters may be decomposed on disk, and ss may be ß.
  const certain = stem.match(/[a-rt-zA-RT-Z0-9\p{Unified_Ideograph}]/gu) ?? [];
  const classes = certain.map((each) => `[${each.toLowerCase()}${each.toUpperCase()}]*`);
  return anki.call('getMediaFilesNames', {
    pattern: `${name.startsWith('.') ? '.' : ''}*${classes.join('')}`,
  });
}

/** The media folder, unless Anki is on another computer. */
export async function localMediaFolder(anki: Anki): Promise<string | undefined> {
  const folder = await anki.call('getMediaDirPath');
  return existsSync(folder) ? folder : undefined;
}

/** The files that these fields show or play, and the media folder lacks. */
export async function missingMedia(anki: Anki, fields: string[]): Promise<string[]> {
  const sources = uniq(fields.flatMap(sourcesIn));
  // Listing a large folder takes longer than looking for each file.
  const folder = sources.length > 0 && (await localMediaFolder(anki));
  const unseen = sources.filter((source) => !(folder && existsSync(join(folder, basename(source)))));
  if (unseen.length === 0) return [];
  const present = new Set((await allMediaNames(anki)).map(mediaKey));
  return unseen.filter((source) => isMissing(source, present));
}

/** Null where there is no such file. */
export async function readMedia(anki: Anki, name: string): Promise<Buffer | null> {
  const folder = name !== legalName(name) && (await localMediaFolder(anki));
  if (folder) {
    const path = join(folder, basename(name));
    return existsSync(path) ? readFile(path) : null;
  }
  const data = await anki.call('retrieveMediaFile', { filename: name });
  return data === false ? null : Buffer.from(data, 'base64');
}

export async function* eachMediaFile(
  anki: Anki,
  names: string[],
): AsyncGenerator<[name: string, bytes: Buffer | null]> {
  for (const some of chunk(names, FILES_PER_REQUEST)) {
    const found = await Promise.all(some.map((name) => readMedia(anki, name)));
    for (const [i, bytes] of found.entries()) yield [some[i] ?? '', bytes];
  }
}

/** The `digestOf` each file. Null where there is no such file. */
export async function mediaDigests(anki: Anki, names: string[]): Promise<(string | null)[]> {
  const legal = names.filter((name) => name === legalName(name));
  const found = await anki.call('mediaDigests', { names: legal });
  const digests = new Map(legal.map((name, at) => [name, found[at]]));
  const others = names.filter((name) => !digests.has(name));
  for await (const [name, bytes] of eachMediaFile(anki, others)) digests.set(name, bytes && digestOf(bytes));
  return names.map((name) => digests.get(name) ?? null);
}

/** Writes or replaces the file of just this name, which notes may use. Gives another name if Anki had to choose it. */
export async function putMedia(anki: Anki, name: string, bytes: Buffer): Promise<string> {
  if (name !== newFileName(name) && (await putThroughDisk(anki, name, bytes))) return name;
  return sendMedia(anki, { filename: name, deleteExisting: true }, bytes);
}

/** Anki notices such a file at its next sync, as it does any that a person copies there. */
async function putThroughDisk(anki: Anki, name: string, bytes: Buffer): Promise<boolean> {
  const folder = await localMediaFolder(anki);
  if (!folder) return false;
  const passing = `ankimcp-${randomUUID()}`;
  try {
    await writeFile(join(folder, passing), bytes, { flag: 'wx', flush: true });
    // Another computer, or a sandbox around us, may have a folder at the same path.
    const isAnkis = (await anki.call('getMediaFilesNames', { pattern: passing })).length > 0;
    if (isAnkis) await rename(join(folder, passing), join(folder, basename(name)));
    return isAnkis;
  } finally {
    await rm(join(folder, passing), { force: true });
  }
}
