import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../errors';
import type { Settings } from './settings';

/** In the home folder: a file for each temporary deck that is in use, or that a crash has left. */
export const LOANS = join('journal', 'loans');

/** The home folder, or a folder in it, created so that only the user can read it. */
export async function homeFolder(settings: Settings, ...parts: string[]): Promise<string> {
  const folder = join(settings.home, ...parts);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Whether the server that left a file in the home folder is still there. */
export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
