import { extname } from 'node:path';
import { Injectable } from '@nestjs/common';
import { MIB } from '../../config/limits';
import { MAX_MEGAPIXELS } from '../../content/picture';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';
import { checkFileName, MediaService, spellingsInField } from '../media';
import { PIECE_BYTES } from './file-limits';
import type { Replies, RequestFor } from './protocol';

const MAX_FILE_BYTES = 20 * MIB;

/** Hands the view the collection's media files, piece by piece. */
@Injectable()
export class ViewMediaService {
  /** Spares reading a large file anew for each of its pieces. */
  private unfinished?: { name: string; bytes: Buffer };

  constructor(private readonly media: MediaService) {}

  /** `unstored` is the file, where it is a draft's and not in the folder yet. */
  async piece({ name, offset }: RequestFor<'media'>, unstored?: Buffer): Promise<Replies['media']> {
    const bytes =
      offset > 0 && this.unfinished?.name === name ? this.unfinished.bytes : await this.read(name, unstored);
    const end = offset + PIECE_BYTES;
    const next = end < bytes.length ? end : undefined;
    if (next) this.unfinished = { name, bytes };
    else if (this.unfinished?.name === name) this.unfinished = undefined;

    const { lookup } = await import('mime-types');
    const mimeType = lookup(extname(name)) || 'application/octet-stream';
    return { mimeType, data: bytes.toString('base64', offset, end), next };
  }

  private async read(name: string, unstored?: Buffer): Promise<Buffer> {
    checkFileName(name);
    const bytes = unstored ?? (await this.media.retrieve(spellingsInField(name)));
    if (!bytes) throw new InputError(`${quote(name)} is missing from the media files.`);
    if (bytes.length > MAX_FILE_BYTES || (await pixelsIn(bytes)) > MAX_MEGAPIXELS * 1e6) {
      throw new InputError(
        `${quote(name)} is too large to show here. The limits are ${MAX_FILE_BYTES / MIB} MiB and ${MAX_MEGAPIXELS} million pixels.`,
      );
    }
    return bytes;
  }
}

async function pixelsIn(bytes: Buffer): Promise<number> {
  const { imageSize } = await import('image-size');
  try {
    const { width, height } = imageSize(bytes);
    return width * height;
  } catch {
    // A sound, a font or a style sheet.
    return 0;
  }
}
