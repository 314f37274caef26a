import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { brotliDecompress } from 'node:zlib';
import { name, version } from '../../package.json';

export const PACKAGE_NAME = name;
export const VERSION = version;

/** A path inside the installed package. The sources and the bundles sit at different depths in it. */
export function packagePath(...parts: string[]): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'package.json')) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}

/** A file that the build packed into dist/, because the extension's zip would leave it too large. */
export async function readPacked(name: string): Promise<Buffer<ArrayBuffer>> {
  return promisify(brotliDecompress)(await readFile(packagePath('dist', `${name}.br`)));
}
