import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/anki-client';
import { isAnkiError } from '../../anki/anki-error';
import { MIB } from '../../config/limits';
import { checkFileName } from './file-name';
import type { CheckedMedia } from './media-sources.service';

// Above this, the old add-on freezes Anki for seconds while it reads the request.
const INLINE_BYTES = MIB;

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
  async store({ filename, bytes }: CheckedMedia, replace = false): Promise<string> {
    const file = { filename, deleteExisting: replace };
    const stored = bytes.length > INLINE_BYTES ? await this.storeByPath(file, bytes) : undefined;
    return stored ?? this.anki.call('storeMediaFile', { ...file, data: bytes.toString('base64') });
  }

  /** Undefined when Anki cannot see our disk. */
  private async storeByPath(
    file: { filename: string; deleteExisting: boolean },
    bytes: Buffer,
  ): Promise<string | undefined> {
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
