import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { once } from 'es-toolkit';

const MAX_VAULT_FOLDERS = 10_000;

/** Finds the pictures that a Markdown file names. The paths that it gives must still pass the media guards. */
export class PictureFinder {
  private readonly vault = once(() => filesOfVault(dirname(this.file ?? '')));

  constructor(private readonly file?: string) {}

  /** Beside the file, or anywhere in its Obsidian vault. A bare name may also be one that the collection has. */
  async find(picture: string): Promise<string> {
    if (this.file === undefined || /^([a-z]+:|[\\/~])/i.test(picture)) return picture;
    const name = unescape(picture);
    const beside = resolve(dirname(this.file), name);
    if (existsSync(beside)) return beside;
    const namesakes = (await this.vault()).get(basename(name).normalize()) ?? [];
    const inVault = namesakes.find((path) => path.normalize().endsWith(join('/', name).normalize()));
    return inVault ?? (/[\\/]/.test(picture) ? beside : picture);
  }
}

/** The paths of each file name in the vault around a folder, the shallowest first. */
async function filesOfVault(folder: string): Promise<Map<string, string[]>> {
  const files = new Map<string, string[]>();
  let root = folder;
  while (!existsSync(join(root, '.obsidian'))) {
    if (root === dirname(root)) return files;
    root = dirname(root);
  }
  const folders = [root];
  for (const parent of folders) {
    for (const entry of await readdir(parent, { withFileTypes: true }).catch(() => [])) {
      const [name, path] = [entry.name.normalize(), join(parent, entry.name)];
      if (entry.isFile()) files.set(name, [...(files.get(name) ?? []), path]);
      if (entry.isDirectory() && !name.startsWith('.') && folders.length < MAX_VAULT_FOLDERS)
        folders.push(path);
    }
  }
  return files;
}
