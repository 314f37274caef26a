import { InputError, messageOf } from '../../errors';
import { damaged, tooLarge } from './archive';

// A few bytes of zstd can stand for 128 KiB, so the size is checked after each small piece.
const PIECE_BYTES = 2048;
const VARINT = 0;
const LENGTH_DELIMITED = 2;
const FIXED_32 = 5;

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
    }
  } catch (error) {
    throw error instanceof InputError ? error : damaged(what, messageOf(error));
  }
  return Buffer.concat(parts);
}

/** The layout's number, from the protobuf entry `meta`. */
export function layoutIn(meta: Buffer): number | undefined {
  return protobufFields(meta).find((field) => field.id === 1)?.number;
}

/** Each media file's name and size, by its entry in the zip. */
export function mediaListIn(list: Buffer): { entry: string; name: string; size: number }[] {
  return protobufFields(list).map(({ bytes }, position) => {
    const fields = new Map(protobufFields(bytes).map((field) => [field.id, field]));
    return {
      entry: String(fields.get(255)?.number ?? position),
      name: fields.get(1)?.bytes.toString() ?? '',
      size: fields.get(2)?.number ?? 0,
    };
  });
}

/** A deck's protobuf `kind` with the default preset, no limits of its own, and its description. */
export function plainDeckKind(kind: Buffer): Buffer {
  const normal = protobufFields(kind).find((field) => field.id === 1);
  if (!normal) return kind;
  const description = protobufFields(normal.bytes).filter((field) => field.id === 4 || field.id === 5);
  const plain = Buffer.concat([Buffer.of(0x08, 1), ...description.map((field) => field.encoded)]);
  return Buffer.concat([Buffer.of(0x0a, ...varintBytes(plain.length)), plain]);
}

function varintBytes(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varintBytes(Math.floor(value / 128))];
}

interface ProtobufField {
  id: number;
  number: number;
  bytes: Buffer;
  /** The whole field, key included. */
  encoded: Buffer;
}

/** Reads the wire types that a package's own messages use. */
function protobufFields(message: Buffer): ProtobufField[] {
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  const fields: ProtobufField[] = [];
  while (at < message.length) {
    const start = at;
    const key = varint();
    const type = key % 8;
    if (![VARINT, LENGTH_DELIMITED, FIXED_32].includes(type))
      throw new Error(`unknown protobuf type ${type}`);
    const number = type === FIXED_32 ? 4 : varint();
    const end = type === VARINT ? at : at + number;
    const [bytes, encoded] = [message.subarray(at, end), message.subarray(start, end)];
    fields.push({ id: Math.floor(key / 8), number, bytes, encoded });
    at = end;
  }
  return fields;
}
