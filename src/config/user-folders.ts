import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import type { Environment } from './settings';

/** What decides where other programs keep their files. */
export interface Computer {
  platform: NodeJS.Platform;
  home: string;
  env: Environment;
}

export function thisComputer(): Computer {
  return { platform: process.platform, home: homedir(), env: process.env };
}

export function pathOn({ platform }: Computer, ...parts: string[]): string {
  return (platform === 'win32' ? win32 : posix).join(...parts);
}

/** A path in the folder where desktop programs keep their settings. */
export function settingsPath(computer: Computer, ...parts: string[]): string {
  const { platform, home, env } = computer;
  if (platform === 'darwin') return pathOn(computer, home, 'Library', 'Application Support', ...parts);
  const folder =
    platform === 'win32'
      ? env.APPDATA || pathOn(computer, home, 'AppData', 'Roaming')
      : env.XDG_CONFIG_HOME || pathOn(computer, home, '.config');
  return pathOn(computer, folder, ...parts);
}

/** Where desktop Anki may keep its profiles and add-ons. */
export function ankiFolders(computer: Computer, base = computer.env.ANKI_BASE): string[] {
  const { platform, home, env } = computer;
  if (base) return [base];
  if (platform === 'win32' || platform === 'darwin') return [settingsPath(computer, 'Anki2')];
  return [
    pathOn(computer, env.XDG_DATA_HOME || pathOn(computer, home, '.local', 'share'), 'Anki2'),
    pathOn(computer, home, '.var', 'app', 'net.ankiweb.Anki', 'data', 'Anki2'),
  ];
}
