import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { copyFile, mkdir, open, stat, utimes } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { Injectable } from '@nestjs/common';
import { homeFolder } from '../../config/home';
import { MIB } from '../../config/limits';
import { isReadOnly } from '../../config/read-only';
import { Settings } from '../../config/settings';
import { removeTransit, safeName, sweptTransit, transitFolder } from '../../config/transit';
import { codeOf, ConfigError, InputError } from '../../errors';
import { quote } from '../../toolkit';
import { dropProblem, MAX_UPLOAD_MIB, PIECE_BYTES } from './file-limits';
import type { Replies, RequestFor } from './protocol';

/** Carries files between a page and the server. The browser may be on another computer, so they go in pieces. */
@Injectable()
export class Uploads {
  constructor(private readonly settings: Settings) {}

  async upload({
    id: given,
    name,
    size = 0,
    offset,
    data,
  }: RequestFor<'upload'>): Promise<Replies['upload']> {
    if (isReadOnly(this.settings))
      throw new ConfigError('No file can be sent: the server is in read-only mode.');
    const bytes = Buffer.from(data, 'base64');
    if (Math.max(size, offset + bytes.length) > MAX_UPLOAD_MIB * MIB) {
      if (given) await this.discard({ id: given });
      throw new InputError(
        `${quote(name)} is over the limit of ${MAX_UPLOAD_MIB} MiB. Split it, or use "ankimcp import" for a deck.`,
      );
    }
    const id = given ?? (await this.newFolder());
    const file = await open(this.pathOf(id, name), given ? 'r+' : 'wx', 0o600).catch(expired);
    await file.write(bytes, 0, bytes.length, offset).finally(() => file.close());
    // A slow upload is not an old one.
    await utimes(transitFolder(this.settings, id), new Date(), new Date());
    return { id };
  }

  /** Puts a whole upload where the assistant may read it, under a name that no file there has. */
  async drop({ id, name, size }: RequestFor<'drop'>): Promise<Replies['drop']> {
    try {
      const problem = dropProblem(name);
      if (problem) throw new InputError(problem);
      const arrived = (await stat(this.pathOf(id, name)).catch(expired)).size;
      if (arrived === 0) throw new InputError(`${quote(name)} is empty. Save or export it again.`);
      if (arrived !== size) throw new InputError(`${quote(name)} did not arrive whole. Drop it again.`);
      const folder = this.settings.importDir ?? (await homeFolder(this.settings, 'inbox'));
      return { path: await copyInto(folder, this.pathOf(id, name)) };
    } finally {
      await this.discard({ id });
    }
  }

  discard({ id }: RequestFor<'discard'>): Promise<void> {
    return removeTransit(this.settings, id);
  }

  async download({ id, name, offset }: RequestFor<'download'>): Promise<Replies['download']> {
    const file = await open(this.pathOf(id, name)).catch(expired);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, offset)
      .finally(() => file.close());
    const next = bytesRead === PIECE_BYTES ? offset + bytesRead : undefined;
    return { data: buffer.toString('base64', 0, bytesRead), next };
  }

  /** Gives its id. */
  async newFolder(): Promise<string> {
    const id = randomUUID();
    await mkdir(join(await sweptTransit(this.settings), id));
    return id;
  }

  pathOf(id: string, name: string): string {
    return join(transitFolder(this.settings, id), safeName(name));
  }
}

async function copyInto(folder: string, file: string): Promise<string> {
  const { name, ext } = parse(file);
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? name + ext : `${name} (${copy})${ext}`);
    try {
      await copyFile(file, path, constants.COPYFILE_EXCL);
      return path;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

export function expired(error: unknown): never {
  throw codeOf(error) === 'ENOENT'
    ? new InputError('The server no longer has that file. Start again.')
    : error;
}
