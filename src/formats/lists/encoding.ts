import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { InputError } from '../../errors';
import { quote } from '../../wording';

const USUAL =
  'windows-1252 (Western European), windows-1250 (Central European), windows-1251 (Cyrillic), macintosh, shift_jis, gbk, euc-kr or utf-16';
// Unmarked UTF-16 can pass for UTF-8 in which every other character is a control code.
const NOT_TEXT = /[\0-\cH][^\0-\cH][\0-\cH]/;
const UNDECODED = new RegExp(`\ufffd|${NOT_TEXT.source}`);

/** A file's text, decoded as a browser does it: by its byte-order mark, or else in `encoding`. */
export function decode(
  bytes: Uint8Array,
  path: string,
  encoding = 'utf-8',
): { text: string; encoding: string } {
  const name = normalizeEncoding(encoding);
  if (!name) throw new InputError(`${quote(encoding)} is not a known encoding. Give one such as ${USUAL}.`);
  const text = legacyHookDecode(bytes, name);
  const used = getBOMEncoding(bytes) ?? name;

  // In sound UTF-8, a replacement character is the writer's own.
  const at = text.search(isUtf8(bytes) ? NOT_TEXT : UNDECODED);
  if (at === -1) return { text, encoding: used };
  const line = text.slice(0, at).split(/\r\n?|\n/).length;
  const shown = text.split(/\r\n?|\n/, line).at(-1);
  throw new InputError(
    `${path} is not a text file in ${used}: see line ${line}, ${quote(shown)}. Save it as UTF-8, or give its encoding, such as ${USUAL}.`,
  );
}
