import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { isAnkiError } from '../../anki/client/anki-error';
import { MIB } from '../../config/limits';
import type { Change } from '../history/change';
import { checkFileName } from './file-name';
import type { CheckedMedia } from './media-sources.service';

// Above this, the old add-on freezes Anki for seconds while it reads the request.
const INLINE_BYTES = MIB;
const PATTERN_LETTERS = 16;

interface Destination {
  filename: string;
  deleteExisting: boolean;
}

interface Storing {
  replace?: boolean;
  /** Is told of the file if it is new. */
  change?: Change;
}

/** The collection's media folder. */
@Injectable()
export class MediaService {
  constructor(private readonly anki: AnkiClient) {}

  /** The name that the file has in the folder, if it is there. */
  async find(filename: string): Promise<string | undefined> {
    const patterns = spellings(filename).map((name) => name.replace(/[*?[]/g, '[$&]'));
    const found = await Promise.all(
      patterns.map((pattern) => this.anki.call('getMediaFilesNames', { pattern })),
    );
    return found.flat()[0];
  }

  async retrieve(filename: string): Promise<Buffer | undefined> {
    for (const name of spellings(filename)) {
      const data = await this.anki.call('retrieveMediaFile', { filename: name });
      if (data !== false) return Buffer.from(data, 'base64');
    }
  }

  /** Returns the name that Anki used. Without `replace`, a different file of the same name is kept beside it. */
  async store({ filename, bytes }: CheckedMedia, { replace = false, change }: Storing = {}): Promise<string> {
    const [existing, stored] = await Promise.all([
      this.anki.call('getMediaFilesNames', { pattern: namesLike(filename) }),
      this.send({ filename, deleteExisting: replace }, bytes),
    ]);
    if (!existing.includes(stored)) change?.added({ media: [stored] });
    return stored;
  }

  private async send(file: Destination, bytes: Buffer): Promise<string> {
    const stored = bytes.length > INLINE_BYTES ? await this.storeByPath(file, bytes) : undefined;
    return stored ?? this.anki.call('storeMediaFile', { ...file, data: bytes.toString('base64') });
  }

  /** Undefined when Anki cannot see our disk. */
  private async storeByPath(file: Destination, bytes: Buffer): Promise<string | undefined> {
    const folder = await mkdtemp(join(tmpdir(), 'ankimcp-'));
    try {
      const path = join(folder, 'media');
      await writeFile(path, bytes);
      return await this.anki.call('storeMediaFile', { ...file, path });
    } catch (error) {
      if (!isAnkiError(error)) throw error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

/** Recent Anki stores new files in lower case, while older files and references in notes keep their capitals. */
function spellings(filename: string): string[] {
  checkFileName(filename);
  return [...new Set([filename, filename.normalize().toLowerCase()])];
}

/** A pattern for whatever Anki makes of a name: it may change the case, drop characters, shorten it or add a hash. */
function namesLike(filename: string): string {
  const letters =
    parse(filename.normalize())
      .name.slice(0, PATTERN_LETTERS)
      .match(/[a-z0-9]/gi) ?? [];
  return `*${letters.map((letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]*`).join('')}`;
}
