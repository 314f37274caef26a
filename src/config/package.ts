import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { name, version } from '../../package.json';

export const PACKAGE_NAME = name;
export const VERSION = version;

/** A path inside the installed package. The sources and the bundles sit at different depths in it. */
export function packagePath(...parts: string[]): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}
