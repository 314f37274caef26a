import { existsSync } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { onAnkiError } from '../../anki/client/anki-error';
import { AnkiPackage } from '../../anki/apkg/anki-package';
import { withUploaded } from '../../anki/apkg/media-route';
import { noteIds } from '../../anki/search';
import { MIB } from '../../config/limits';
import { LostReplyError, UnavailableError } from '../../errors';

// The old add-on takes about ten seconds to read this much, and four times that for double.
const MAX_UPLOAD_BYTES = 12 * MIB;

/** Anki reads and writes packages on its own disk, which may not be ours. */
export class OtherComputerError extends UnavailableError {}

/** Gets packages into and out of Anki. */
@Injectable()
export class PackageFiles {
  constructor(private readonly anki: AnkiClient) {}

  /** The ids of the notes that arrived. The add-on gives no counts, so the collection is compared. */
  import(prepared: AnkiPackage): Promise<number[]> {
    return inTemporaryFolder(async (folder) => {
      const path = join(folder, 'import.apkg');
      await prepared.save(path);
      return this.importFrom(path).catch(onAnkiError('noFile', () => this.upload(path)));
    });
  }

  /** Lends `use` a package of just these notes, with their scheduling. Nothing in the collection changes. */
  export<T>(notes: number[], use: (exported: AnkiPackage) => Promise<T> | T): Promise<T> {
    return inTemporaryFolder(async (folder) => {
      const packages: AnkiPackage[] = [];
      const open = async (write: (path: string) => Promise<unknown>): Promise<void> => {
        const path = join(folder, `${packages.length}.apkg`);
        await write(path).catch(onAnkiError('noFile', () => undefined));
        if (!existsSync(path)) throw new OtherComputerError("Anki cannot write to this computer's disk.");
        packages.push(await AnkiPackage.open(path));
      };
      try {
        if (await this.anki.supports('exportNotes')) {
          await open((path) => this.anki.call('exportNotes', { notes, path }));
        } else {
          for (const deck of await this.decksHolding(notes)) {
            await open((path) => this.anki.call('exportPackage', { deck, path, includeSched: true }));
          }
        }
        const [whole, ...others] = packages;
        if (!whole) throw new UnavailableError('The notes were deleted while they were being read.');
        for (const other of others) whole.absorb(other);
        whole.keepNotes(notes);
        return await use(whole);
      } finally {
        for (const opened of packages) opened.close();
      }
    });
  }

  /** The add-on exports only whole decks, each with its subdecks. */
  private async decksHolding(notes: number[]): Promise<string[]> {
    const cards = await this.anki.call('findCards', { query: noteIds(notes) });
    const decks = Object.keys(await this.anki.call('getDecks', { cards }));
    return decks.filter((deck) => !decks.some((other) => deck.startsWith(`${other}::`)));
  }

  private async importFrom(path: string): Promise<number[]> {
    const everyNote = (): Promise<number[]> => this.anki.call('findNotes', { query: 'deck:*' });
    // After a lost reply, the reads that went with the import are sent again, and both see its notes.
    const earlier = await everyNote();
    // In one request, so that a note which a sync or the user adds meanwhile is not taken for an imported one.
    const [justBefore, lost, after] = await Promise.all([
      everyNote(),
      this.anki.call('importPackage', { path }).then(
        () => undefined,
        (error: unknown) => {
          if (error instanceof LostReplyError) return error;
          throw error;
        },
      ),
      everyNote(),
    ]);
    const before = new Set(lost ? earlier : justBefore);
    const arrived = after.filter((id) => !before.has(id));
    // An import is all or nothing, so one new note shows that it ran.
    if (lost && arrived.length === 0) throw lost;
    return arrived;
  }

  private async upload(path: string): Promise<number[]> {
    if ((await stat(path)).size > MAX_UPLOAD_BYTES) {
      throw new OtherComputerError(
        `Anki cannot see this computer's files, and the package is over the ${MAX_UPLOAD_BYTES / MIB} MiB that can be sent to it. Import it in Anki with File > Import.`,
      );
    }
    return withUploaded(this.anki, path, (pathThere) => this.importFrom(pathThere));
  }
}

async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'ankimcp-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
