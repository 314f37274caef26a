import { asMathJaxReads, MATHJAX_COMMANDS } from '../../../content/mathjax';
import { shortened } from '../../../wording';
import type { Line } from './protocol';

/** More than a row has room for. */
const MAX_CHARACTERS = 240;
const MAX_FORMULA_CHARACTERS = 1000;
const FORMULA = new RegExp(
  String.raw`(\\\(.{1,${MAX_FORMULA_CHARACTERS}}?\\\)|\\\[.{1,${MAX_FORMULA_CHARACTERS}}?\\\])`,
);

/** The start of a side's text, for a row of the list. It is never cut inside a formula. */
export async function lineOf(text: string): Promise<Line> {
  const start = text.slice(0, MAX_CHARACTERS + 2 * MAX_FORMULA_CHARACTERS).replace(/\s+/g, ' ');
  const line: Line = [];
  let room = MAX_CHARACTERS;
  for (const [i, piece] of start.split(FORMULA).entries()) {
    if (room <= 0) return [...line, '…'];
    if (i % 2 === 1) line.push(await typeset(piece));
    else if (piece.length > room) return [...line, shortened(piece, room)];
    else if (piece) line.push(piece);
    room -= piece.length;
  }
  return line;
}

/** A formula that cannot be read stays as it was written. */
async function typeset(formula: string): Promise<Line[number]> {
  const [{ default: katex }] = await Promise.all([import('katex'), import('katex/contrib/mhchem')]);
  try {
    const markup = katex.renderToString(asMathJaxReads(formula.slice(2, -2)), {
      output: 'mathml',
      strict: false,
      macros: { ...MATHJAX_COMMANDS },
    });
    return { math: markup.replace(/<annotation .*<\/annotation>|<\/?(?:span|semantics)\b[^>]*>/gs, '') };
  } catch {
    return formula;
  }
}

/** The reader marks what a card stresses, for an assistant. An asterisk inside a word or a formula is no such mark. */
export function withoutStress(text: string): string {
  const marks = /(?<![\w*^_{])(\*{1,3}|~~)([^\s*~](?:[^*~]*[^\s*~])?)\1(?![\w*])/g;
  return text.replace(marks, '$2').replace(/<u>([^<]*)<\/u>/g, '$1');
}
