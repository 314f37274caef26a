import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Settings } from './settings';

/** The home folder, or a folder in it, created so that only the user can read it. */
export async function homeFolder(settings: Settings, ...parts: string[]): Promise<string> {
  const folder = join(settings.home, ...parts);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}
