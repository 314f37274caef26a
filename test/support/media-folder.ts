import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestAnki } from './anki';

/** A collection's media folder, reached past Anki, which would alter the names. */
export async function mediaFolderOf(anki: TestAnki) {
  const folder: string = await anki.call('getMediaDirPath');
  return {
    put: (name: string, content: string | Buffer = name) => writeFileSync(join(folder, name), content),
    /** What a card that names this file gets. */
    shown: (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined),
    names: () => readdirSync(folder).sort(),
  };
}

export type MediaFolder = Awaited<ReturnType<typeof mediaFolderOf>>;
