import { parse } from 'node:path';
import { Injectable } from '@nestjs/common';
import { AnkiClient, lookIfLost, sendMedia } from '../../anki';
import type { Change } from '../../journal';
import type { CheckedMedia } from './media-sources.service';
import { mediaFiles } from './media.kind';

const PATTERN_LETTERS = 16;

/** The collection's media folder. Files are sought by their `spellings`, or their `spellingsInField`. */
@Injectable()
export class MediaService {
  constructor(private readonly anki: AnkiClient) {}

  /** The name that the file has in the folder, if it is there. */
  async find(names: string[]): Promise<string | undefined> {
    const patterns = names.map((name) => name.replace(/[*?[]/g, '[$&]'));
    return (
      await Promise.all(patterns.map((pattern) => this.anki.call('getMediaFilesNames', { pattern })))
    ).flat()[0];
  }

  async retrieve(names: string[]): Promise<Buffer | undefined> {
    for (const filename of names) {
      const data = await this.anki.call('retrieveMediaFile', { filename });
      if (data !== false) return Buffer.from(data, 'base64');
    }
  }

  /** Returns the name that Anki used. Without `replace`, a different file of the same name is kept beside it. */
  async store({ filename, bytes }: CheckedMedia, change: Change, replace = false): Promise<string> {
    const similar = (): Promise<string[]> =>
      this.anki.call('getMediaFilesNames', { pattern: namesLike(filename) });
    // In a request of its own, which a lost reply would have sent again after the write.
    const before = await similar();
    const stored = await lookIfLost(
      sendMedia(this.anki, { filename, deleteExisting: replace }, bytes),
      async () => {
        for (const name of await similar()) if ((await this.retrieve([name]))?.equals(bytes)) return name;
      },
    );
    if (!before.includes(stored)) change.added(mediaFiles.of([stored]));
    return stored;
  }
}

/** A pattern for whatever Anki makes of a name: it may change the case, drop characters, shorten it or add a hash. */
function namesLike(filename: string): string {
  const letters =
    parse(filename.normalize())
      .name.slice(0, PATTERN_LETTERS)
      .match(/[a-z0-9]/gi) ?? [];
  return `*${letters.map((letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]*`).join('')}`;
}
