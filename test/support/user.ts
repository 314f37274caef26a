import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ankiFolders, type Computer } from '../../src/config/user-folders';
import { tempFolder } from './folders';

/** A user with an empty home folder. A process given `env` finds nothing of the real one. */
export function newUser() {
  const home = tempFolder();
  const env = {
    // Unset, so that Anki is looked for in this home.
    ANKI_BASE: '',
    XDG_DATA_HOME: '',
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
  };
  const computer: Computer = { platform: process.platform, home, env };
  const ankiFolder = ankiFolders(computer)[0]!;
  return { ...computer, env, ankiFolder, installAnki: () => mkdirSync(ankiFolder, { recursive: true }) };
}

export function writeWithFolders(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
