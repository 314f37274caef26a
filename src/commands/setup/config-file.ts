import * as fs from 'node:fs/promises';
import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { PACKAGE_NAME } from '../../config/package';
import { writeWhole } from '../../config/whole-file';
import { codeOf, ConfigError, messageOf } from '../../errors';
import { JSONC, type Syntax, TOML } from './syntaxes';

const BYTE_ORDER_MARK = '\uFEFF';
const jsonObject = z.record(z.string(), z.unknown());

export const syntaxOf = (path: string): Syntax => (path.toLowerCase().endsWith('.toml') ? TOML : JSONC);

export type Entry = Record<string, unknown>;

/** A client's configuration. Edits leave the rest of its text as it is. */
export class ConfigFile {
  readonly servers: Record<string, unknown>;

  private constructor(
    readonly path: string,
    private readonly section: string,
    private readonly text: string | undefined,
  ) {
    this.servers = this.serversIn(text ?? '');
  }

  /** A missing file reads as empty. One that cannot be understood throws. */
  static async read(path: string, section: string): Promise<ConfigFile> {
    const bytes = await fs.readFile(path).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw leftAlone(path, `cannot be read (${messageOf(error)})`);
    });
    if (bytes && !isUtf8(bytes)) throw leftAlone(path, 'is not saved as UTF-8');
    return new ConfigFile(path, section, bytes?.toString());
  }

  /** Our entry, if there is one. */
  get entry(): Entry | undefined {
    return jsonObject.safeParse(this.servers[PACKAGE_NAME]).data;
  }

  has(values: Entry): boolean {
    return isDeepStrictEqual(this.entry, { ...this.entry, ...values });
  }

  /** Sets these keys of our entry and keeps its others. Gives the path of the backup, if one was needed. */
  async save(values: Entry): Promise<string | undefined> {
    const text = this.edited(values);
    try {
      if (this.text !== undefined) return await replaceFile(this.path, text);
      await fs.mkdir(dirname(this.path), { recursive: true });
      await fs.writeFile(this.path, text, { mode: 0o600 });
      return undefined;
    } catch (error) {
      throw leftAlone(this.path, `cannot be written (${messageOf(error)})`);
    }
  }

  private edited(values: Entry): string {
    const mark = this.text?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    let text = this.text?.slice(mark.length) ?? '';
    const set = (keys: string[], value: unknown): void => {
      text = syntaxOf(this.path).set(text, [this.section, PACKAGE_NAME, ...keys], value);
    };
    if (this.entry) Object.entries(values).forEach(([key, value]) => set([key], value));
    else set([], values);

    // Of a key that appears twice, the editor changes the first and clients read the last.
    const wanted = { ...this.servers, [PACKAGE_NAME]: { ...this.entry, ...values } };
    if (!isDeepStrictEqual(this.serversIn(text), wanted)) throw leftAlone(this.path, 'has a key twice');
    return mark + text;
  }

  private serversIn(markedText: string): Record<string, unknown> {
    const [failure, root] = attempt(() =>
      syntaxOf(this.path).parse(markedText.replace(BYTE_ORDER_MARK, ' ')),
    );
    if (failure) throw leftAlone(this.path, messageOf(failure));
    const config = z.object({ [this.section]: jsonObject.optional() }).safeParse(root);
    if (!config.success) throw leftAlone(this.path, `does not hold "${this.section}" as an object`);
    return config.data[this.section] ?? {};
  }
}

function leftAlone(path: string, reason: string): ConfigError {
  return new ConfigError(
    `${path} ${reason}, so it was left alone. Mend it and try again, or add --print to get the entry to paste.`,
  );
}

/** Backs a file up, then swaps the new text in whole, so that a client never reads half of it. */
async function replaceFile(path: string, text: string): Promise<string> {
  // A link into someone's dotfiles stays a link, and a file that they made read-only stays as it is.
  const file = await fs.realpath(path);
  await fs.access(file, constants.W_OK);

  const backup = `${path}.${new Date().toISOString().replace(/[:.]/g, '-')}.bak`;
  await fs.copyFile(file, backup, constants.COPYFILE_EXCL);

  await writeWhole(file, text, { mode: (await fs.stat(file)).mode });
  return backup;
}
