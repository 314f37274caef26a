import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { union } from 'es-toolkit';
import { z } from 'zod';
import { HomeFile } from './home-file';
import { followLinks, isInside } from './paths';
import type { Settings } from './settings';

// The folders whose documents, lists and packages an assistant may read. An entry may also be one file.

const VERSION = 1;
const file = new HomeFile(
  'allowed-folders.json',
  z.object({ version: z.literal(VERSION), folders: z.array(z.string()) }),
);

export const inboxOf = ({ home }: Settings): string => join(home, 'inbox');
export const downloadsFolder = (): string => join(homedir(), 'Downloads');

/** The one folder that holds for files of every kind, whatever else is allowed. Undefined if there is none. */
export function onlyFolder(settings: Settings): string | undefined {
  return settings.importDir ?? (settings.servesRemoteCallers ? inboxOf(settings) : undefined);
}

/** The folders that follow from the settings and from where the server was started. */
export async function givenFolders(settings: Settings): Promise<string[]> {
  const start = process.cwd();
  return [
    ...[inboxOf(settings), join(settings.home, 'exports')],
    ...settings.readDirs,
    ...(settings.readDownloads ? [downloadsFolder()] : []),
    ...(settings.transport === 'stdio' && !(await isTooWide(start)) ? [start] : []),
  ];
}

/** The folders that the person has allowed. They are read afresh, so a change needs no restart. */
export async function allowedFolders(settings: Settings): Promise<string[]> {
  return (await file.read(settings))?.folders ?? [];
}

/** Keeps where the path leads now, so that changing a link later cannot open another folder. */
export async function allowFolder(settings: Settings, path: string): Promise<void> {
  const folders = union(await allowedFolders(settings), [await followLinks(path)]);
  await file.write(settings, { version: VERSION, folders });
}

/** Takes back the folder and all that was allowed inside it, and gives those. */
export async function disallowFolder(settings: Settings, path: string): Promise<string[]> {
  const [all, real] = await Promise.all([allowedFolders(settings), followLinks(path)]);
  const removed = all.filter((folder) => isInside(path, folder) || isInside(real, folder));
  if (removed.length > 0)
    await file.write(settings, { version: VERSION, folders: all.filter((each) => !removed.includes(each)) });
  return removed;
}

/** The first of the folders that holds a path whose links have been followed. */
export async function folderHolding(real: string, folders: string[]): Promise<string | undefined> {
  for (const folder of folders) if (isInside(await followLinks(folder), real)) return folder;
}

/** A whole drive, the user's home folder, or a folder above that. Only the person may name one. */
export async function isTooWide(folder: string): Promise<boolean> {
  const [real, home] = await Promise.all([followLinks(folder), followLinks(homedir())]);
  return dirname(real) === real || isInside(real, home);
}
