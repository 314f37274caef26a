import { unescape } from 'node:querystring';
import { decodeHTML } from 'entities';
import { escapeRegExp, uniq } from 'es-toolkit';
import { keysOfSource, mediaKey, sourcesIn } from './media-names';

const TAIL = 3;
const LETTER = /[a-z0-9]/;
/** LaTeX tries these on a name that has none. */
const TEX_EXTENSIONS = ['png', 'jpg', 'jpeg', 'pdf', 'eps', 'tex'];
const TEX_FILE = /\\(?:includegraphics\*?|input)\s?(?:\[[^\]]{0,200}\]){0,2}\s?\{([^{}]{1,255})\}/g;

/**
 * Finds which of a set of files a text names, in whatever language: HTML, CSS, a script, LaTeX or prose.
 * It parses none of them. It looks for the ends of the names, and reads back from each.
 */
export class MediaMentions {
  private readonly keys: Set<string>;
  /** By its last characters, the length of the longest name. */
  private readonly longest = new Map<string, number>();
  private readonly tails: RegExp;
  /** Spares the decoding of most texts. Nobody escapes the plain letters of an extension, but LaTeX may leave it out. */
  private readonly mayName: RegExp;

  constructor(files: string[]) {
    this.keys = new Set(files.map(plainKey));
    for (const key of this.keys) {
      const tail = key.slice(-TAIL);
      this.longest.set(tail, Math.max(key.length, this.longest.get(tail) ?? 0));
    }
    const tails = [...this.longest.keys()].map(escapeRegExp).join('|');
    this.tails = new RegExp(`(?:${tails || '(?!)'})(?!${LETTER.source})`, 'g');
    this.mayName = /^[\w|.\\]*$/.test(tails) ? new RegExp(`${tails}|\\\\in`, 'i') : /^/;
  }

  /** The `plainKey` of each file that the text names. */
  *in(text: string): Generator<string> {
    if (!this.mayName.test(text)) return;
    yield* sourcesIn(text)
      .flatMap(keysOfSource)
      .map(plainKey)
      .filter((key) => this.keys.has(key));
    for (const reading of readingsOf(text).map(plainKey)) {
      for (const { 0: tail, index } of reading.matchAll(this.tails)) {
        const key = this.endingAt(reading, index + tail.length, this.longest.get(tail) ?? 0);
        if (key) yield key;
      }
    }
  }

  /** The longest, since `map-1.png` does not name `1.png`. */
  private endingAt(text: string, end: number, maxLength: number): string | undefined {
    for (let start = Math.max(0, end - maxLength); start < end; start++) {
      const isMidWord = LETTER.test(text.charAt(start - 1)) && LETTER.test(text.charAt(start));
      if (!isMidWord && this.keys.has(text.slice(start, end))) return text.slice(start, end);
    }
  }
}

/** A `mediaKey` with plain spaces, since Anki's editor swaps them for no-break ones and back. */
export const plainKey = (text: string): string => mediaKey(text).replaceAll('\u00a0', ' ');

/** The text as written, and with each kind of escape undone. */
function readingsOf(text: string): string[] {
  const decoded = decodeHTML(text);
  const fromUrls = decoded.replace(/(?:%[0-9a-f]{2})+/gi, (escaped) => unescape(escaped));
  const fromCode = fromUrls
    .replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\([^a-z0-9])/gi, '$1');
  const withoutTags = decodeHTML(text.replace(/<[^<>]*>/g, ''));
  const fromTex = [...fromCode.matchAll(TEX_FILE)].flatMap(([, name = '']) =>
    TEX_EXTENSIONS.map((extension) => `${name.trim()}.${extension}`),
  );
  return uniq([text, decoded, fromUrls, fromCode, withoutTags, ...fromTex]);
}
