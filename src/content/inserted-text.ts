import { GAP_OPENING } from './cloze';
import { SEPARATORS } from './markdown-gaps';

/** A stretch of a field. `isText` says that it is new there, and that no `::` or `}}` of it is meant as a mark. */
export interface Piece {
  html: string;
  isText?: boolean;
}

export const MATH = /\[latex\].*?\[\/latex\]|\[\$\$?\].*?\[\/\$\$?\]|\\\(.*?\\\)|\\\[.*?\\\]/;

const MARK = new RegExp(`${GAP_OPENING.source}|::|\\}\\}`, 'g');
const MATH_OR_TAG = new RegExp(`(${MATH.source})|<[a-z][^<>]*>`, 'gis');

/** Joins the pieces so that new text neither ends a gap nor starts its hint, which would show the answer. */
export function joinPieces(pieces: Piece[]): string {
  const html = pieces.map((piece) => piece.html).join('');
  if (!GAP_OPENING.test(html)) return html;
  // Two characters are no mark if new text, even an empty one, stands at or between them.
  const isNew = new Uint8Array(html.length);
  let at = 0;
  for (const { html: text, isText } of pieces) {
    if (isText) isNew.fill(1, Math.max(0, at - 1), at + text.length);
    at += text.length;
  }

  let [result, end, depth] = ['', 0, 0];
  const marks = new RegExp(MARK);
  for (let mark = marks.exec(html); mark; mark = marks.exec(html)) {
    const { 0: text, index } = mark;
    if (text.startsWith('{{')) depth++;
    else if (depth > 0 && isNew[index]) {
      result += html.slice(end, index) + parted(html, index);
      marks.lastIndex = end = index + 1;
    } else if (depth > 0 && text === '}}') depth--;
  }
  return result + html.slice(end);
}

/** What takes the place of the first character of the mark at `index`. */
function parted(html: string, index: number): string {
  const character = html.charAt(index);
  const around = [...html.matchAll(MATH_OR_TAG)].find((span) => span.index + span[0].length > index);
  if (!around || around.index > index) return character + SEPARATORS.prose;
  return around[1] ? character + SEPARATORS.math : `&#${character.charCodeAt(0)};`;
}
