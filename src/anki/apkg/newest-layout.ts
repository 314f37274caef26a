import { PbfReader, PbfWriter } from 'pbf';
import { breathe } from '../../breathe';
import { InputError, messageOf } from '../../errors';
import { damaged, tooLarge } from './archive';

// A few bytes of zstd can stand for 128 KiB, so the size is checked after each small piece.
const PIECE_BYTES = 2048;

interface MediaFile {
  entry: string;
  name: string;
  size: number;
}

/** The newest layout compresses each entry with zstd, which hides its true size from the zip's directory. */
export async function unzstd(bytes: Uint8Array, what: string, limit: number): Promise<Buffer> {
  const { Decompress } = await import('fzstd');
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((part) => {
    size += part.length;
    if (size > limit) throw tooLarge(what, limit);
    parts.push(part);
  });
  try {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      stream.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
      await breathe();
    }
  } catch (error) {
    throw error instanceof InputError ? error : damaged(what, messageOf(error));
  }
  return Buffer.concat(parts);
}

/** The layout's number, from the protobuf entry `meta`. */
export function layoutIn(meta: Buffer): number | undefined {
  const reader = new PbfReader(meta);
  return seek(reader, 1) ? reader.readVarint() : undefined;
}

/** Each media file's name and size, by its entry in the zip. */
export function mediaListIn(list: Buffer): MediaFile[] {
  const files: MediaFile[] = [];
  for (const reader = new PbfReader(list); seek(reader, 1);) {
    files.push(reader.readMessage(readMediaField, { entry: String(files.length), name: '', size: 0 }));
  }
  return files;
}

function readMediaField(field: number, file: MediaFile, reader: PbfReader): void {
  if (field === 1) file.name = reader.readString();
  else if (field === 2) file.size = reader.readVarint();
  else if (field === 255) file.entry = String(reader.readVarint());
}

/** From a note type's protobuf `config`. */
export function noteTypeLook(config: Uint8Array): { isCloze: boolean; css: string } {
  const reader = new PbfReader(config);
  return { isCloze: seek(reader, 1) && reader.readVarint() === 1, css: stringIn(config, 3) };
}

/** From a card template's protobuf `config`. */
export function templateSides(config: Uint8Array): { front: string; back: string } {
  return { front: stringIn(config, 1), back: stringIn(config, 2) };
}

function stringIn(message: Uint8Array, field: number): string {
  const reader = new PbfReader(message);
  return seek(reader, field) ? reader.readString() : '';
}

/** A deck's protobuf `kind` with the default preset, no limits of its own, and its description. */
export function plainDeckKind(kind: Buffer): Buffer {
  const reader = new PbfReader(kind);
  const isNormalDeck = seek(reader, 1);
  if (!isNormalDeck) return kind;
  const writer = new PbfWriter();
  writer.writeMessage(1, writePlainDeck, new PbfReader(reader.readBytes()));
  return Buffer.from(writer.finish());
}

/** Field 1 is the preset's id, 4 the description, and 5 whether that is Markdown. */
function writePlainDeck(original: PbfReader, writer: PbfWriter): void {
  writer.writeVarintField(1, 1);
  for (let field; (field = original.nextField());) {
    if (field === 4) writer.writeBytesField(4, original.readBytes());
    else if (field === 5) writer.writeBooleanField(5, original.readBoolean());
  }
}

/** Moves to the next field with this number, if there is one. */
function seek(reader: PbfReader, wanted: number): boolean {
  let field = reader.nextField();
  while (field && field !== wanted) field = reader.nextField();
  return field === wanted;
}
