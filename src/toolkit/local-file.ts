import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MIB } from '../config/limits';
import type { Settings } from '../config/settings';
import { absolutePath } from '../config/values';
import { codeOf, ConfigError, InputError } from '../errors';
import { quote } from '../wording';

/** The real path, after links, of a file that a caller named and may read. The caller still judges its type. */
export async function checkLocalFile(given: string, settings: Settings, maxBytes: number): Promise<string> {
  const { importDir } = settings;
  if (importDir === undefined && settings.servesRemoteCallers) {
    throw new ConfigError(
      `${quote(given)} cannot be read: remote callers may name files only inside MEDIA_IMPORT_DIR, which is not set. Send the content instead.`,
    );
  }

  const named = toPath(given, importDir);
  const real = await realpath(named).catch((error: unknown) => ({ cause: codeOf(error) }));
  // Judged first, so that the error does not tell what exists outside the folder.
  if (importDir !== undefined && !(await isInside(importDir, typeof real === 'string' ? real : named))) {
    throw new InputError(`${quote(given)} is outside MEDIA_IMPORT_DIR (${importDir}). Move the file there.`);
  }
  if (typeof real !== 'string') {
    throw new InputError(
      `${quote(given)} cannot be opened (${real.cause}). Give the full path of a file on the server's computer.`,
    );
  }

  const file = await stat(real);
  if (!file.isFile()) throw new InputError(`${quote(given)} is not a file.`);
  if (file.size > maxBytes)
    throw new InputError(`${quote(given)} is over the limit of ${maxBytes / MIB} MiB.`);
  return real;
}

function toPath(given: string, importDir: string | undefined): string {
  let path = given;
  try {
    if (given.startsWith('file://')) path = fileURLToPath(given);
  } catch {
    throw new InputError(`${quote(given)} is not the URL of a local file.`);
  }
  // Merely opening a Windows share would send the user's credentials to its host.
  if (/^[\\/]{2}/.test(path) && !(importDir && path.startsWith(importDir))) {
    throw new InputError(`${quote(given)} is a network path. Copy the file to the server's computer.`);
  }
  const inFolder = importDir !== undefined && !isAbsolute(path) && !path.startsWith('~');
  return inFolder ? join(importDir, path) : absolutePath(path);
}

async function isInside(folder: string, path: string): Promise<boolean> {
  const realFolder = await realpath(folder).catch(() => folder);
  return [folder, realFolder].some((root) => {
    const below = relative(root, path);
    return below.split(sep)[0] !== '..' && !isAbsolute(below);
  });
}
