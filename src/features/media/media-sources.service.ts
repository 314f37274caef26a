import { readFile } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { MIB } from '../../config/limits';
import { asTyped } from '../../config/paths';
import { Settings } from '../../config/settings';
import { InputError, messageOf } from '../../errors';
import { checkDocument, checkMediaFile, quote } from '../../toolkit';
import { downloadPolicy, type FileSource, fromAttachment } from '../files';
import { checkFileName } from './file-name';
import { checkFetched, checkPathName, checkSent } from './media-type';

// The most that the rewritten add-on takes.
const MAX_MEDIA_BYTES = 64 * MIB;
const DOWNLOAD = { maxBytes: MAX_MEDIA_BYTES, timeoutMs: 45_000 };

export interface MediaSource extends FileSource {
  filename: string;
  data?: string;
}

/** A file that has passed every guard and is ready to store. */
export interface CheckedMedia {
  filename: string;
  bytes: Buffer;
  warning?: string;
}

/** Gets the bytes behind base64, a path or a URL. Anki would open any path or URL, so it is never given the caller's. */
@Injectable()
export class MediaSources {
  constructor(private readonly settings: Settings) {}

  /** Writes nothing, so a tool can load all of its files before it changes anything. */
  async load({ filename, data, path, url, file }: MediaSource): Promise<CheckedMedia> {
    checkFileName(filename);
    const given = Object.entries({ data, path, url, file }).filter(([, value]) => value);
    if (given.length !== 1) {
      const names = given.map(([name]) => name).join(' and ') || 'none';
      throw new InputError(`Give exactly one of data, path and url for ${quote(filename)}, not ${names}.`);
    }
    if (path) return { filename, bytes: await this.read(asTyped(path)) };
    if (file) return { filename, bytes: await this.fetch(file.download_url, filename).catch(fromAttachment) };
    if (url) return { filename, bytes: await this.fetch(url, filename) };
    const bytes = decodeBase64(data ?? '');
    return { filename, bytes, warning: await checkSent(bytes, filename, this.settings.mediaTypes) };
  }

  private async read(path: string): Promise<Buffer> {
    const { settings } = this;
    // MEDIA_ALLOWED_TYPES may admit documents, and what is stored can be read back.
    const check =
      (await checkPathName(path, settings.mediaTypes)) === 'media' ? checkMediaFile : checkDocument;
    const real = await check(path, settings, MAX_MEDIA_BYTES);
    const bytes = await readFile(real).catch((error: unknown) => {
      throw new InputError(`${quote(path)} cannot be read: ${messageOf(error)}.`);
    });
    const kind = await checkFetched(bytes, { name: real, shown: path }, settings.mediaTypes);
    if (kind !== 'media') await checkDocument(real, settings, MAX_MEDIA_BYTES);
    return bytes;
  }

  private async fetch(url: string, filename: string): Promise<Buffer> {
    const { download } = await import('../../net/download');
    const { bytes } = await download(url, {
      ...DOWNLOAD,
      ...downloadPolicy(this.settings),
    });
    await checkFetched(bytes, { name: filename, shown: url }, this.settings.mediaTypes);
    return bytes;
  }
}

/** Node skips what it cannot decode, which would store a damaged file. */
function decodeBase64(data: string): Buffer {
  const text = data
    .replace(/^data:[^,]*;base64,/, '')
    .replace(/\s+/g, '')
    .replace(/={1,2}$/, '');
  if (text === '' || /[^\w+/-]/.test(text) || text.length % 4 === 1) {
    throw new InputError(`data is not base64: ${quote(data)}. For a file or a web address, use path or url.`);
  }
  return Buffer.from(text, 'base64');
}
