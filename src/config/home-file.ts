import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { codeOf, ConfigError } from '../errors';
import { homeFolder } from './home';
import type { Settings } from './settings';
import { writeWhole } from './whole-file';

/** A small JSON file in the home folder. Its schema names its version, so a newer one is refused untouched. */
export class HomeFile<T> {
  constructor(
    private readonly name: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  /** Undefined if there is no such file yet. */
  async read({ home }: Settings): Promise<T | undefined> {
    const path = join(home, this.name);
    try {
      return this.schema.parse(JSON.parse(await readFile(path, 'utf8')));
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw new ConfigError(
        `${path} cannot be read: the file is damaged, or from a newer ankimcp. Update ankimcp, or delete the file.`,
      );
    }
  }

  async write(settings: Settings, content: T): Promise<void> {
    await writeWhole(join(await homeFolder(settings), this.name), JSON.stringify(content, undefined, 2));
  }
}
