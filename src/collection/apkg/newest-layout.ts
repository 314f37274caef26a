import { PbfReader, PbfWriter } from 'pbf';
import { yieldIfBusy } from '../../event-loop';
import { InputError, messageOf } from '../../errors';
import { damaged, tooLarge } from '../../formats/archive';

// A few bytes of zstd can stand for 128 KiB, so the size is checked after each small piece.
const PIECE_BYTES = 2048;

/** Of a deck. */
export interface Description {
  text: string;
  isMarkdown: boolean;
}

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
      await yieldIfBusy();
    }
  } catch (error) {
    throw error instanceof InputError ? error : damaged(what, messageOf(error));
  }
  return Buffer.concat(parts);
}

/** The layout's number, from the protobuf entry `meta`. */
export function layoutIn(meta: Buffer): number | undefined {
  return numberIn(meta, 1);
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

/** For each protobuf `config`, its fields by number: the name that schema 11 has for each, and how it is read. */
const CONFIGS = {
  noteType: {
    ...{ 1: 'type number', 2: 'sortf number', 3: 'css text', 5: 'latexPre text', 6: 'latexPost text' },
    ...{ 7: 'latexsvg flag', 9: 'originalStockKind number' },
  },
  field: {
    ...{
      1: 'sticky flag',
      2: 'rtl flag',
      3: 'font text',
      4: 'size number',
      5: 'description text',
      6: 'plainText flag',
    },
    ...{ 7: 'collapsed flag', 8: 'excludeFromSearch flag', 10: 'tag number', 11: 'preventDeletion flag' },
  },
  template: {
    1: 'qfmt text',
    2: 'afmt text',
    3: 'bqfmt text',
    4: 'bafmt text',
    6: 'bfont text',
    7: 'bsize number',
  },
};

export function configOf(kind: keyof typeof CONFIGS, message: Uint8Array = new Uint8Array()): object {
  const readField = (field: number, config: Record<string, unknown>, reader: PbfReader): void => {
    const [name, form] = (CONFIGS[kind] as Record<number, string>)[field]?.split(' ') ?? [];
    if (name)
      config[name] =
        form === 'text' ? reader.readString() : form === 'flag' ? reader.readBoolean() : reader.readVarint();
  };
  return new PbfReader(message).readFields(readField, {});
}

function stringIn(message: Uint8Array, field: number): string {
  const reader = new PbfReader(message);
  return seek(reader, field) ? reader.readString() : '';
}

// A deck's protobuf `kind` has a normal deck as field 1. In that, 1 is the preset's id, 4 the description, and 5
// whether that is Markdown.

export function deckSettingsIn(kind: Uint8Array): { preset: number; description: Description } {
  const outer = new PbfReader(kind);
  const deck = seek(outer, 1) ? outer.readBytes() : new Uint8Array();
  return {
    preset: numberIn(deck, 1) ?? 1,
    description: { text: stringIn(deck, 4), isMarkdown: numberIn(deck, 5) === 1 },
  };
}

/** A `kind` with the default preset. Appended to another, it replaces just the parts that it has. */
export function plainDeckKind(description?: Description): Buffer {
  const writer = new PbfWriter();
  const writeDeck = (): void => {
    writer.writeVarintField(1, 1);
    if (!description) return;
    writer.writeStringField(4, description.text);
    writer.writeBooleanField(5, description.isMarkdown);
  };
  writer.writeMessage(1, writeDeck, undefined);
  return Buffer.from(writer.finish());
}

/** A protobuf message less one of its fields. */
export function withoutField(message: Uint8Array, unwanted: number): Buffer {
  const kept: Uint8Array[] = [];
  for (const reader = new PbfReader(message); reader.pos < reader.length;) {
    const start = reader.pos;
    const tag = reader.readVarint();
    reader.skip(tag);
    if (tag >> 3 !== unwanted) kept.push(message.subarray(start, reader.pos));
  }
  return Buffer.concat(kept);
}

function numberIn(message: Uint8Array, field: number): number | undefined {
  const reader = new PbfReader(message);
  return seek(reader, field) ? reader.readVarint() : undefined;
}

/** Moves to the next field with this number, if there is one. */
function seek(reader: PbfReader, wanted: number): boolean {
  let field = reader.nextField();
  while (field && field !== wanted) field = reader.nextField();
  return field === wanted;
}
