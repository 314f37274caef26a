import type { Letter, Setting } from './pdf-letters';
import { marked } from './text-pages';

/** Of a superscript or subscript, in sizes of the font before it. */
const SCRIPT = { maxSize: 0.85, minRise: 0.2, minDrop: 0.08, maxShift: 0.7, maxGap: 0.35 };
const MIN_SPACE = 0.25;
const COMBINING: Record<string, string> = { '¨': '\u0308', '´': '\u0301', ˆ: '\u0302' };

/** A stretch of text, with the sign of a superscript or subscript if it is one. */
interface Stretch {
  gap: string;
  sign: string;
  text: string;
}

/** Raised and lowered letters are marked, since a PDF only places them. */
export function textOf(letters: Letter[]): string {
  const stretches: Stretch[] = [];
  let line: Setting | undefined;
  for (const [at, letter] of letters.entries()) {
    const last = stretches.at(-1);
    let { gap } = letter;
    let sign = last?.sign ?? '';
    if (letter.setting && line) {
      const space = distance(letters[at - 1] ?? letter, letter) / Math.hypot(...line.along);
      const isBackOnLine = sign && Math.abs(riseOf(letter.setting, line)) < SCRIPT.minDrop;
      sign = space <= SCRIPT.maxGap ? signOf(letter.setting, line) : '';
      // PDFium takes a change of height for a new line.
      if (sign || isBackOnLine) gap = space >= MIN_SPACE ? ' ' : '';
    }
    if (!sign) line = letter.setting ?? line;
    if (last?.sign === sign) last.text += gap + letter.text;
    else stretches.push({ gap, sign, text: letter.text });
  }
  return withAccents(
    stretches.map(({ gap, sign, text }) => gap + (sign ? marked(sign, text) : text)).join(''),
  );
}

function signOf(setting: Setting, line: Setting): string {
  const size = Math.hypot(...line.along);
  const rise = riseOf(setting, line);
  const isSmaller = Math.hypot(...setting.along) <= size * SCRIPT.maxSize;
  if (!isSmaller || Math.abs(rise) > SCRIPT.maxShift) return '';
  return rise >= SCRIPT.minRise ? '^' : rise <= -SCRIPT.minDrop ? '_' : '';
}

/** Above the line, in sizes of its font. */
function riseOf({ x, y }: Setting, line: Setting): number {
  const [dx, dy] = line.along;
  return ((y - line.y) * dx - (x - line.x) * dy) / (dx * dx + dy * dy);
}

function distance({ box: a }: Letter, { box: b }: Letter): number {
  return Math.max(a.left - b.right, b.left - a.right, a.bottom - b.top, b.bottom - a.top);
}

/** TeX sets an accent as a letter of its own, before its vowel. */
function withAccents(text: string): string {
  return text.replace(/([¨´ˆ])([aeiouı])/gi, (_, accent: string, vowel: string) =>
    (vowel.replace('ı', 'i') + COMBINING[accent]).normalize(),
  );
}
