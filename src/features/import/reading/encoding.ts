import { isUtf8 } from 'node:buffer';
import { InputError } from '../../../errors';

export interface Decoded {
  text: string;
  encoding: string;
  guessed: boolean;
}

const SAMPLE_BYTES = 64 * 1024;
const WESTERN = 'windows-1252';
// The detector has little to go on in a short list, so it must beat the commonest encoding by this much.
const WESTERN_HEAD_START = 12;
const LEGACY = [
  ...[WESTERN, 'windows-1250', 'windows-1251', 'shift_jis', 'gb18030', 'euc-kr', 'big5', 'euc-jp'],
  ...['macintosh', 'windows-1253', 'windows-1254', 'windows-1255', 'windows-1256', 'iso-8859-2', 'koi8-r'],
];
// The detector names the ISO encoding until it meets a character that only its Windows superset has.
const WINDOWS_TWINS: Record<string, string> = {
  'windows-1250': 'iso-8859-2',
  [WESTERN]: 'iso-8859-1',
  'windows-1253': 'iso-8859-7',
  'windows-1254': 'iso-8859-9',
  'windows-1255': 'iso-8859-8',
};

/** What text looks like when it is read in the wrong encoding. */
const GARBLE = [
  /[\u0080-\u009f\ufffd\p{Co}]/gu,
  /\p{L}(?![\0-\x7f’–—…´·])[\p{S}\p{No}\p{P}](?=\p{sc=Latin})|[‡†ˆ‰‹›¤¦¨¸¯ƒ˜ˇ˘˛˝]|\p{sc=Latin}[¹³¿¡±¶]/gu,
  /\p{Ll}(?![A-Z])\p{Lu}/gu,
  /[a-z](?!\p{sc=Latin}|µ)\p{L}|(?!\p{sc=Latin}|µ)\p{L}[a-z]/gu,
  /[À-ɏ]{4}|(?<![\p{L}])[À-ÿ]{3}(?!\p{L})/gu,
  /[\uff61-\uff9f]/gu,
  // Czech and Turkish read as Western: ì and ù only end words there, and Icelandic also has acute accents.
  /[ìù]\p{L}|^(?![^]*[áíóú])[^]*[ýþð]/gu,
];

export async function decode(bytes: Buffer, name: string): Promise<Decoded> {
  const known = unicodeEncodingOf(bytes);
  const encoding = known ?? (await guessLegacy(bytes, name));
  const text = decodeAs(bytes, encoding);
  if (
    countOf(text.slice(0, SAMPLE_BYTES), /[^\P{Cc}\t\n\r]/gu) >
    8 + Math.min(text.length, SAMPLE_BYTES) / 20
  ) {
    throw new InputError(`${name} is not a text file. Save it as CSV (UTF-8) or .xlsx.`);
  }
  return { text, encoding, guessed: known === undefined };
}

function unicodeEncodingOf(bytes: Buffer): string | undefined {
  const mark = bytes.subarray(0, 2).toString('hex');
  if (mark === 'fffe') return 'utf-16le';
  if (mark === 'feff') return 'utf-16be';
  // Without a mark, UTF-16 shows in its line ends and separators: each has a zero byte on the same side.
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  if (zeros(1) > sample.length / 20 + 4 * zeros(0)) return 'utf-16le';
  if (zeros(0) > sample.length / 20 + 4 * zeros(1)) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : undefined;
}

async function guessLegacy(bytes: Buffer, name: string): Promise<string> {
  refuseDamagedUtf8(bytes, name);
  const lines = bytes.toString('latin1').split(/[\r\n]/);
  const telling = lines.filter((line) => /[\x80-\xff]/.test(line)).slice(0, 500);
  const sample = Buffer.from(telling.join('\n').slice(0, SAMPLE_BYTES), 'latin1');

  const { analyse } = await import('chardet');
  const matches = analyse(sample);
  const candidates = LEGACY.map((encoding) => {
    const match = matches.find((found) =>
      [encoding, WINDOWS_TWINS[encoding]].includes(found.name.toLowerCase()),
    );
    const text = decodeAs(sample, encoding);
    return {
      encoding,
      garble: GARBLE.reduce((sum, pattern) => sum + countOf(text, pattern), 0),
      confidence: (match?.confidence ?? 0) + (encoding === WESTERN ? WESTERN_HEAD_START : 0),
    };
  });
  candidates.sort((a, b) => a.garble - b.garble || b.confidence - a.confidence);
  return candidates[0]?.encoding ?? WESTERN;
}

/** One bad byte must not send a whole UTF-8 file through a legacy encoding. */
function refuseDamagedUtf8(bytes: Buffer, name: string): void {
  const text = bytes.toString();
  if (countOf(text, /[^\p{ASCII}\ufffd]/gu) < 2 * countOf(text, /\ufffd/g)) return;
  const line = text.slice(0, text.indexOf('\ufffd')).split(/\r\n?|\n/).length;
  throw new InputError(
    `${name} is UTF-8, but line ${line} has a character in another encoding. Retype it and save the file again.`,
  );
}

function decodeAs(bytes: Buffer, encoding: string): string {
  // Some Node releases read windows-1252 as Latin-1, losing € and curly quotes, except in a stream.
  const decoder = new TextDecoder(encoding);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function countOf(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
