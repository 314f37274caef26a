import { Injectable } from '@nestjs/common';
import {
  AnkiClient,
  digestOf,
  localMediaFolder,
  lookIfLost,
  mediaDigests,
  mediaNamesLike,
  putMedia,
  readMedia,
  sendMedia,
} from '../../anki';
import { fileNamed, hashedName, legalName, mediaKey, newFileName } from '../../content/media-names';
import { InputError } from '../../errors';
import type { Change } from '../../journal';
import { quote } from '../../toolkit';
import type { CheckedMedia } from './media-sources.service';
import { mediaFiles } from './media.kind';

/** Where a file belongs in the folder. */
interface Slot {
  name: string;
  /** The folder has these very bytes under that name. */
  isStored: boolean;
}

/** The collection's media folder. Files are sought by their `spellings`, or their `spellingsInField`. */
@Injectable()
export class MediaService {
  constructor(private readonly anki: AnkiClient) {}

  /** The name that the file has in the folder, if it is there. */
  async find(names: string[]): Promise<string | undefined> {
    const files = await this.filesLike(names);
    return names.map((name) => fileNamed(name, files)).find(Boolean);
  }

  async retrieve(names: string[]): Promise<Buffer | undefined> {
    for (const name of names) {
      const bytes = await readMedia(this.anki, name);
      if (bytes) return bytes;
    }
    const found = await this.find(names);
    return (found && (await readMedia(this.anki, found))) || undefined;
  }

  /** The name that `store` would give a file. */
  async nameFor(file: CheckedMedia): Promise<string> {
    return (await this.slotFor(file)).name;
  }

  /** Returns the file's name in the folder. A different file of the same name is kept beside it. */
  async store(file: CheckedMedia, change: Change): Promise<string> {
    const { name, isStored } = await this.slotFor(file);
    if (isStored) return name;
    await change.expect(mediaFiles.of([name]));
    // Older Anki keeps the capitals of a new name.
    const filename = name === newFileName(file.filename) ? file.filename : name;
    const stored = await lookIfLost(
      sendMedia(this.anki, { filename, deleteExisting: false }, file.bytes),
      () => this.slotFor(file).then((slot) => slot.isStored && slot.name),
    );
    change.added(mediaFiles.of([stored]));
    return stored;
  }

  /** Gives a file that `find` named new content. */
  replace(name: string, bytes: Buffer): Promise<string> {
    return lookIfLost(putMedia(this.anki, name, bytes), async () => (await this.holds(name, bytes)) && name);
  }

  /** Those of the files that cannot be backed up, since Anki would read another name. */
  async unreadable(names: string[]): Promise<string[]> {
    const odd = names.filter((name) => name !== legalName(name));
    return odd.length === 0 || (await localMediaFolder(this.anki)) ? [] : odd;
  }

  /** Refuses where the new content would get another name, and so be lost to the notes that use the file. */
  async checkReplaceable(name: string): Promise<void> {
    if (name === newFileName(name) || (await localMediaFolder(this.anki))) return;
    throw new InputError(
      `Anki is on another computer, and would rename ${quote(name)} as it replaced it. Store the file without deleteExisting, and put its new name in the notes with find_replace.`,
    );
  }

  private async slotFor({ filename, bytes }: CheckedMedia): Promise<Slot> {
    const plain = newFileName(filename);
    const files = await this.filesLike([plain]);
    const takenAs = (name: string): string[] => files.filter((file) => mediaKey(file) === mediaKey(name));
    if (takenAs(plain).length === 0) return { name: plain, isStored: false };

    const hashed = hashedName(plain, bytes);
    const namesakes = [...takenAs(plain), ...takenAs(hashed)];
    const same = namesakes[(await mediaDigests(this.anki, namesakes)).indexOf(digestOf(bytes))];
    if (same === undefined) return { name: hashed, isStored: false };
    // A field holds composed accents. Where the disk tells the two forms apart, a card needs the file in that one.
    const name = same.normalize();
    const isStored = name === same || (await this.holds(name, bytes));
    return { name: isStored ? name : plain, isStored };
  }

  private async holds(name: string, bytes: Buffer): Promise<boolean> {
    return (await mediaDigests(this.anki, [name]))[0] === digestOf(bytes);
  }

  private async filesLike(names: string[]): Promise<string[]> {
    const distinct = new Map(names.map((name) => [mediaKey(name), name]));
    return (await Promise.all([...distinct.values()].map((name) => mediaNamesLike(this.anki, name)))).flat();
  }
}
