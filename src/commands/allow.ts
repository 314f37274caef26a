import { existsSync } from 'node:fs';
import { followLinks } from '../config/paths';
import { allowedFolders, allowFolder, disallowFolder, downloadsFolder } from '../config/readable-folders';
import { folderHolding, givenFolders } from '../config/readable-folders';
import { Settings } from '../config/settings';
import { absolutePath } from '../config/values';
import { InputError } from '../errors';
import type { Questions } from './setup/questions';
import { complain, say } from './terminal';

/** `ankimcp allow`: with no folder it lists them. */
export async function allow(
  given: string[],
  { remove }: { remove?: true },
  settings: Settings,
): Promise<void> {
  const paths = given.map(absolutePath);
  if (remove) await takeBack(paths, settings);
  else if (paths.length > 0) await add(paths, settings);
  else await list(settings);
  if (settings.importDir)
    complain(`MEDIA_IMPORT_DIR is set. A server that sees it reads only ${settings.importDir}.`);
}

/** After a client's setup. A script that sets up a client may not expect the question, so silence is a no. */
export async function offerDownloads(settings: Settings, questions?: Questions): Promise<void> {
  const folder = downloadsFolder();
  if (settings.importDir || !existsSync(folder) || (await openingOf(folder, settings))) return;
  say('\nAn assistant reads documents and lists, such as a lecture, only in folders that you allow.');
  const isAgreed = await questions?.confirm(`Allow ${folder}?`).catch(() => false);
  if (isAgreed) await add([folder], settings);
  else say('To allow a folder later, run: ankimcp allow FOLDER');
}

async function add(paths: string[], settings: Settings): Promise<void> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new InputError(`There is no folder ${missing}, so nothing was allowed.`);
  for (const path of paths) {
    await allowFolder(settings, path);
    say(`Assistants on this computer may now read ${path}. To take that back, use ankimcp allow --remove.`);
  }
}

async function takeBack(paths: string[], settings: Settings): Promise<void> {
  if (paths.length === 0) throw new InputError('Name the folder to take back. "ankimcp allow" lists them.');
  for (const path of paths) {
    const removed = await disallowFolder(settings, path);
    for (const folder of removed) say(`Took back ${folder}.`);
    const opening = await openingOf(path, settings);
    if (opening) complain(`${path} can still be read, because ${opening} is open to assistants.`);
    else if (removed.length === 0) complain(`${path} was not allowed. "ankimcp allow" lists what is.`);
    if (opening || removed.length === 0) process.exitCode = 1;
  }
}

async function list(settings: Settings): Promise<void> {
  const lines = (folders: string[]): string => folders.map((folder) => `\n  ${folder}`).join('');
  const allowed = await allowedFolders(settings);
  say(allowed.length > 0 ? `You have allowed:${lines(allowed)}` : 'You have allowed no folder.');
  say(`Also open to assistants on this computer:${lines(await standingFolders(settings))}`);
  say('  the folder that an assistant starts ankimcp in, unless it is your home folder or above it');
}

/** The folder by which a path is open to assistants. */
async function openingOf(path: string, settings: Settings): Promise<string | undefined> {
  const folders = [...(await standingFolders(settings)), ...(await allowedFolders(settings))];
  return folderHolding(await followLinks(path), folders);
}

/** Without the folder that this command was typed in, which says nothing of a server's. */
function standingFolders(settings: Settings): Promise<string[]> {
  return givenFolders(new Settings({ ...settings, transport: 'http' }));
}
