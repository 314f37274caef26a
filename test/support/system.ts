import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './folders';

export const isWindows = process.platform === 'win32';

/** For what Windows lacks: modes, signals, `TZ` in Anki's engine, and some characters in a file's name. */
export const onPosix = isWindows ? it.skip : it;

/** Windows lets only some users make symbolic links, and Wine pretends to. */
export const canLink = (() => {
  const link = join(tempFolder(), 'link');
  try {
    symlinkSync(__filename, link);
    return existsSync(link);
  } catch (error) {
    if (isWindows) return false;
    throw error;
  }
})();

export const itWithLinks = canLink ? it : it.skip;
