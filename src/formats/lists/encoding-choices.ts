import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding.js';
import { maxBy } from 'es-toolkit';

const LEGACY = {
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  shift_jis: 'Japanese',
  gbk: 'Chinese, simplified',
  big5: 'Chinese, traditional',
  'euc-kr': 'Korean',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  'windows-874': 'Thai',
  macintosh: 'Western European, from a Mac',
  'euc-jp': 'Japanese, from Unix',
  'koi8-r': 'Russian, from Unix',
};
const WIDE = { 'utf-16le': 'Unicode', 'utf-16be': 'Unicode, big-endian' };

const SAMPLE_BYTES = 20_000;
const SHOWN = { before: 20, characters: 60 };
const NEWLINE = 0x0a;
const NOT_ASCII = /[^\0-\x7f]/g;
const UNREADABLE = /[\ufffd\0-\cH]/;

/** For a file that does not say how it is encoded and is not UTF-8: a line of it, in each encoding that fits. */
export function encodingChoices(bytes: Uint8Array): { encoding: string; language: string; line: string }[] {
  const isWide =
    bytes.subarray(0, SAMPLE_BYTES).filter((byte) => byte === 0).length >
    Math.min(bytes.length, SAMPLE_BYTES) / 10;
  if (getBOMEncoding(bytes) || (isUtf8(bytes) && !isWide)) return [];

  const start = isWide
    ? 0
    : bytes.lastIndexOf(
        NEWLINE,
        bytes.findIndex((byte) => byte > 0x7f),
      ) + 1;
  const sample = bytes.subarray(start, start + SAMPLE_BYTES);
  const linesIn = (encoding: string): string[] => {
    const text = legacyHookDecode(sample, encoding);
    // The sample may end in the middle of a letter.
    return (sample.length === SAMPLE_BYTES ? text.slice(0, -1) : text).split(/[\r\n]+/);
  };
  // The line with the most such letters tells the encodings apart best.
  const plain = linesIn('windows-1252');
  const at = isWide ? 0 : plain.indexOf(maxBy(plain, (line) => line.match(NOT_ASCII)?.length ?? 0) ?? '');
  return Object.entries(isWide ? WIDE : LEGACY).flatMap(([encoding, language]) => {
    const lines = linesIn(encoding);
    return lines.some((line) => UNREADABLE.test(line))
      ? []
      : [{ encoding, language, line: telling(lines[at] ?? '') }];
  });
}

/** The part of a line where its first letter beyond ASCII stands. */
function telling(line: string): string {
  const from = line.length > SHOWN.characters ? Math.max(0, line.search(NOT_ASCII) - SHOWN.before) : 0;
  return line.slice(from, from + SHOWN.characters).toWellFormed();
}
