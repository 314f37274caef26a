import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

const MAX_LINKS = 40;

/** By their text alone. A path is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== '..' && !isAbsolute(below);
}

/** Where a path leads after links, whether or not anything is there. */
export async function followLinks(path: string, budget = { links: MAX_LINKS }): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await followLinks(dirname(path), budget);
  const named = join(folder, basename(path));
  const target = await readlink(named).catch(() => undefined);
  // Links may form a loop.
  return target && budget.links-- > 0 ? followLinks(resolve(folder, target), budget) : named;
}

/** A path without the quotes that "Copy as path" adds, and without Windows's prefix for long ones. */
export function asTyped(path: string): string {
  const bare = path.replace(/^\s*["'“](.*)["'”]\s*$/s, '$1');
  return bare.replace(/^[\\/]{2}[?.][\\/](?=[a-z]:)/i, '').replace(/^[\\/]{2}\?[\\/]UNC[\\/]/i, '\\\\');
}
