import { stat } from 'node:fs/promises';
import { Logger } from '@nestjs/common';
import { difference, intersection } from 'es-toolkit';
import { z } from 'zod';
import { HomeFile } from '../../config/home-file';
import type { Settings } from '../../config/settings';
import { messageOf } from '../../errors';

export const KNOWN_COLLECTIONS = 'collections.json';
const VERSION = 1;
/** Two collections may share the note types of shared decks, but each has stock types of its own, five or more. */
const MOST_TYPES_DELETED = 3;

const sighting = z.object({
  /** What records call it: the path at which it was first seen. */
  name: z.string(),
  /** Of its media folder. */
  path: z.string(),
  /** Tells that folder from another that has taken its path. Missing where Anki is on another computer. */
  inode: z.string().optional(),
  noteTypes: z.array(z.number()),
});
type Sighting = z.output<typeof sighting>;

const file = new HomeFile(
  KNOWN_COLLECTIONS,
  z.object({ version: z.literal(VERSION), collections: z.array(sighting) }),
);

/**
 * Knows a collection again after its profile is renamed or its folder moved, and tells it from a new one
 * in its old place. Anki gives a collection no id, but each note type's is the millisecond of its making.
 */
export class Identities {
  private readonly logger = new Logger(Identities.name);
  private latest?: { seen: string; name: Promise<string> };

  constructor(private readonly settings: Settings) {}

  nameOf(path: string, noteTypes: number[]): Promise<string> {
    const seen = JSON.stringify([path, noteTypes]);
    if (this.latest?.seen !== seen) {
      this.latest = { seen, name: this.recognise(path, noteTypes) };
      this.latest.name.catch(() => (this.latest = undefined));
    }
    return this.latest.name;
  }

  private async recognise(path: string, noteTypes: number[]): Promise<string> {
    const known = (await file.read(this.settings))?.collections ?? [];
    const related = known.filter((each) => intersection(each.noteTypes, noteTypes).length > 0);
    const inode = await inodeOf(path);
    const alike = related.filter(
      (each) => difference(each.noteTypes, noteTypes).length <= MOST_TYPES_DELETED,
    );
    const same =
      related.find((each) => each.path === path && (each.inode === inode || alike.includes(each))) ??
      (await movedAmong(alike));
    const name = same?.name ?? unusedName(path, known);
    const collections = known.filter((each) => each !== same);
    collections.push({ name, path, inode, noteTypes });
    // A home that cannot be written must not stop studying, and then holds no record that would need the name.
    await file
      .write(this.settings, { version: VERSION, collections })
      .catch((error: unknown) =>
        this.logger.warn(`${KNOWN_COLLECTIONS} could not be written: ${messageOf(error)}`),
      );
    return name;
  }
}

/** One that is still in its place has been copied, and a copy is a collection of its own. */
async function movedAmong(alike: Sighting[]): Promise<Sighting | undefined> {
  for (const each of alike.toReversed()) {
    if (each.inode === undefined || each.inode !== (await inodeOf(each.path))) return each;
  }
  return undefined;
}

function unusedName(path: string, known: Sighting[]): string {
  let name = path;
  for (let n = 2; known.some((each) => each.name === name); n++) name = `${path} (${n})`;
  return name;
}

const inodeOf = (path: string): Promise<string | undefined> =>
  stat(path, { bigint: true }).then(
    ({ ino }) => String(ino),
    () => undefined,
  );
