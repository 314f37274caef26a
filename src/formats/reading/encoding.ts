import { InputError } from '../../errors';
import { quote } from '../../wording';
import names from './encodings.json';

/** The encodings that the detector may choose from, by its name for each, with Node's name for it. */
const DETECTABLE = new Map(Object.entries(names));

/** A file's text, in the encoding that is given or else in the one that the detector finds. */
export async function decode(
  bytes: Buffer,
  path: string,
  given?: string,
): Promise<{ text: string; encoding: string }> {
  const encoding = standardName(given ?? (await detect(bytes)), bytes);
  try {
    // Some Node releases read windows-1252 as Latin-1, losing € and curly quotes, except in a stream.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return { text: decoder.decode(bytes, { stream: true }) + decoder.decode(), encoding };
  } catch {
    const [readable = ''] = new TextDecoder(encoding).decode(bytes).split('\ufffd', 1);
    const line = readable.split(/\r\n?|\n/).length;
    throw new InputError(
      `${path} is not a text file in ${encoding}: see line ${line}. Give its encoding, or save it as CSV (UTF-8) or .xlsx.`,
    );
  }
}

async function detect(bytes: Buffer): Promise<string> {
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: DETECTABLE.keys(),
    compatNames: false,
    maxBytes: Number.MAX_SAFE_INTEGER,
  });
  // It has no verdict on what looks binary to it, which includes a list that starts with "BMI".
  return encoding ?? 'utf-8';
}

function standardName(name: string, bytes: Buffer): string {
  // Plain "utf-16" leaves the byte order to the file's first two bytes, which Node does not look at.
  if (/^utf-16$/i.test(name) && bytes[0] === 0xfe) return 'utf-16be';
  try {
    return new TextDecoder(DETECTABLE.get(name.toLowerCase()) ?? name).encoding;
  } catch {
    throw new InputError(
      `${quote(name)} is not a known encoding. Give one such as utf-8, utf-16le, windows-1250, macintosh or shift_jis.`,
    );
  }
}
