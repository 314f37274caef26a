import { existsSync, realpathSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join, sep } from 'node:path';
import { homeFolder } from '../../config/home';
import { packagePath } from '../../config/package';
import type { Settings } from '../../config/settings';
import { moveIntoPlace } from '../../config/whole-file';
import { messageOf, UnavailableError } from '../../errors';

// Clients start servers without the user's PATH, so they get absolute paths, and ones that will last.

const COPY_FOLDER = 'app';

/** npx runs a package from a cache that npm may empty at any time. */
export function runsFromNpx(): boolean {
  return packagePath().split(sep).includes('_npx');
}

export function copyFolder(settings: Settings): string {
  return join(settings.home, COPY_FOLDER);
}

export function lastingScript(settings: Settings): string {
  const folder = runsFromNpx()
    ? join(copyFolder(settings), 'node_modules', basename(packagePath()))
    : packagePath();
  return join(folder, 'dist', 'cli.js');
}

/** Copies this package out of npx's cache, with the SQLite driver that lies beside it. */
export async function keepCopy(settings: Settings): Promise<void> {
  const modules = join(copyFolder(settings), 'node_modules');
  const draft = `${modules}.new`;
  try {
    await homeFolder(settings, COPY_FOLDER);
    await rm(draft, { recursive: true, force: true });
    await cp(dirname(packagePath()), draft, { recursive: true, filter: (path) => basename(path) !== '.bin' });
    await rm(modules, { recursive: true, force: true });
    await moveIntoPlace(draft, modules);
  } catch (error) {
    throw new UnavailableError(
      `ankimcp could not be copied to ${modules} (${messageOf(error)}). Close any assistant that is using it, and try again.`,
    );
  }
}

/** This Node, by its name on the PATH if it has one: Homebrew's real path changes with every upgrade. */
export function lastingNode(): string {
  const real = realpathSync(process.execPath);
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    // fnm makes a link for each terminal, and removes it afterwards.
    .filter((folder) => isAbsolute(folder) && !/fnm_multishells|node_modules/.test(folder))
    .map((folder) => join(folder, basename(process.execPath)));
  return onPath.find((path) => existsSync(path) && realpathSync(path) === real) ?? real;
}
