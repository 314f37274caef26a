import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { MIB } from '../config/limits';
import { InputError, messageOf } from '../errors';

export interface ArchiveLimits {
  entries: number;
  /** The most that one entry may hold once unpacked. */
  entryBytes: number;
  totalBytes: number;
}

export interface NewEntry {
  name: string;
  read: () => Promise<Uint8Array>;
  compress: boolean;
}

/** A zip file whose entries are read one at a time, so that a large one never sits in memory. */
export class Archive {
  private readonly entries = new Map<string, Entry>();

  private constructor(
    private readonly path: string,
    private readonly zip: ZipFile,
  ) {}

  /** Judges the sizes by the zip's directory, before anything is unpacked. yauzl holds each entry to them. */
  static async open(path: string, limits: ArchiveLimits): Promise<Archive> {
    const { openPromise } = await import('yauzl');
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(path, { autoClose: false });
      const archive = new Archive(path, zip);
      await archive.list(limits);
      return archive;
    } catch (error) {
      zip?.close();
      throw error instanceof InputError ? error : damaged(path, messageOf(error));
    }
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  entry(name: string): Entry | undefined {
    return this.entries.get(name);
  }

  async read(name: string): Promise<Buffer> {
    const entry = this.entries.get(name);
    if (!entry) throw damaged(this.path, `"${name}" is missing from it`);
    const bytes = await this.zip
      .openReadStreamPromise(entry)
      .then(buffer)
      .catch((error: unknown) => {
        throw damaged(this.path, messageOf(error));
      });
    if (crc32(bytes) !== entry.crc32) throw damaged(this.path, `"${name}" fails its checksum`);
    return bytes;
  }

  close(): void {
    this.zip.close();
  }

  private async list(limits: ArchiveLimits): Promise<void> {
    if (this.zip.entryCount > limits.entries) {
      throw new InputError(
        `${this.path} holds ${this.zip.entryCount} files, and the limit is ${limits.entries}. Split it.`,
      );
    }
    let total = 0;
    for await (const entry of this.zip.eachEntry()) {
      total += entry.uncompressedSize;
      if (entry.uncompressedSize > limits.entryBytes) {
        throw tooLarge(`"${entry.fileName}" in ${this.path}`, limits.entryBytes);
      }
      if (total > limits.totalBytes) throw tooLarge(this.path, limits.totalBytes);
      this.entries.set(entry.fileName, entry);
    }
  }
}

/** Writes a new zip file that only the user can read. It never replaces a file. */
export async function writeArchive(path: string, entries: NewEntry[]): Promise<void> {
  const { ZipFile } = await import('yazl');
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  for (const { name, read, compress } of entries) {
    zip.addReadStreamLazy(name, { compressionLevel: compress ? 1 : 0 }, (deliver) => {
      read().then(
        (bytes) => deliver(null, Readable.from([bytes])),
        (error: Error) => output.destroy(error),
      );
    });
  }
  zip.end();
  await pipeline(output, createWriteStream(path, { flags: 'wx', mode: 0o600 }));
}

export function damaged(path: string, cause: string): InputError {
  return new InputError(
    `${path} is damaged, or is not what its name says (${cause}). Download or export it again.`,
  );
}

export function tooLarge(what: string, limit: number): InputError {
  return new InputError(`${what} unpacks to more than the limit of ${limit / MIB} MiB. Split it.`);
}
