import { Injectable } from '@nestjs/common';
import {
  Collection,
  digestOf,
  lookIfLost,
  mediaDigests,
  mediaNamesLike,
  putMedia,
  readMedia,
  sendMedia,
} from '../../collection';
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
  constructor(private readonly collection: Collection) {}

  /** The name that the file has in the folder, if it is there. */
  async find(names: string[]): Promise<string | undefined> {
    const files = await this.filesLike(names);
    return names.map((name) => fileNamed(name, files)).find(Boolean);
  }

  async retrieve(names: string[]): Promise<Buffer | undefined> {
    for (const name of names) {
      const bytes = await readMedia(this.collection, name);
      if (bytes) return bytes;
    }
    const found = await this.find(names);
    return (found && (await readMedia(this.collection, found))) || undefined;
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
      sendMedia(this.collection, { filename, deleteExisting: false }, file.bytes),
      () => this.slotFor(file).then((slot) => slot.isStored && slot.name),
    );
    change.added(mediaFiles.of([stored]));
    return stored;
  }

  /** Gives a file that `find` named new content. */
  replace(name: string, bytes: Buffer): Promise<string> {
    return lookIfLost(
      putMedia(this.collection, name, bytes),
      async () => (await this.holds(name, bytes)) && name,
    );
  }

  /** Those of the files that cannot be backed up, since Anki would read another name. */
  async unreadable(names: string[]): Promise<string[]> {
    const odd = names.filter((name) => name !== legalName(name));
    return odd.length === 0 || (await this.collection.mediaFolder?.()) ? [] : odd;
  }

  /** Refuses where the new content would get another name, and so be lost to the notes that use the file. */
  async checkReplaceable(name: string): Promise<void> {
    if (
      name === newFileName(name) ||
      !this.collection.can('media folder') ||
      (await this.collection.mediaFolder?.())
    )
      return;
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
    const same = namesakes[(await mediaDigests(this.collection, namesakes)).indexOf(digestOf(bytes))];
    if (same === undefined) return { name: hashed, isStored: false };
    // A field holds composed accents. Where the disk tells the two forms apart, a card needs the file in that one.
    const name = same.normalize();
    const isStored = name === same || (await this.holds(name, bytes));
    return { name: isStored ? name : plain, isStored };
  }

  private async holds(name: string, bytes: Buffer): Promise<boolean> {
    return (await mediaDigests(this.collection, [name]))[0] === digestOf(bytes);
  }

  private async filesLike(names: string[]): Promise<string[]> {
    const distinct = new Map(names.map((name) => [mediaKey(name), name]));
    return (
      await Promise.all([...distinct.values()].map((name) => mediaNamesLike(this.collection, name)))
    ).flat();
  }
}
