import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../../../config/settings';
import { absolutePath } from '../../../../config/values';

const FILE_NAME = 'collection.anki2';
export const OWN_FOLDER = 'collection';

export interface CollectionPath {
  file: string;
  /** Our default collection, the only one that is ever created. */
  isOwn: boolean;
}

/** The setting is `true`, a collection file, or the profile folder that holds one. */
export function collectionPath({ collection = 'true', home }: Settings): CollectionPath {
  if (/^(true|1)$/i.test(collection)) return { file: join(home, OWN_FOLDER, FILE_NAME), isOwn: true };
  const path = absolutePath(collection);
  return { file: isFolder(path) ? join(path, FILE_NAME) : path, isOwn: false };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // The bridge says what is wrong with the path, when it is first used.
    return false;
  }
}
