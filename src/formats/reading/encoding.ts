import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { InputError } from '../../errors';
import { quote } from '../../wording';
import names from './encodings.json';

/** The encodings that jschardet may choose from, by its name for each, with the usual name. */
const USUAL_NAMES: Record<string, string | undefined> = names;

/** A file's text. Without an `encoding`, jschardet names one. */
export function decode(
  bytes: Buffer,
  path: string,
  encoding = encodingOf(bytes),
): { text: string; encoding: string } {
  if (!iconv.encodingExists(encoding)) {
    throw new InputError(
      `${quote(encoding)} is not a known encoding. Give one such as utf-8, utf-16, windows-1250, macintosh or shift_jis.`,
    );
  }
  const text = iconv.decode(bytes, encoding);
  const undecoded = text.indexOf('\ufffd');
  if (undecoded !== -1 && !isUtf8(bytes)) {
    const line = text.slice(0, undecoded).split(/\r\n?|\n/).length;
    throw new InputError(
      `${path} is not a text file in ${encoding}: see line ${line}. Give its encoding, or save it as CSV (UTF-8) or .xlsx.`,
    );
  }
  return { text, encoding };
}

function encodingOf(bytes: Buffer): string {
  const options = { includeEncodings: Object.keys(names), compatNames: false, maxBytes: bytes.length + 1 };
  return USUAL_NAMES[chardet.detect(bytes, options).encoding?.toLowerCase() ?? ''] ?? 'utf-8';
}
