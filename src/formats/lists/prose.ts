import { TEX_SOURCE } from '../../content/latex';

/** Code and formulas, inside which no sign has a meaning for the readers. */
export const CODE_OR_MATH = new RegExp(
  [
    String.raw`(?<!\x60)(?<ticks>\x60+)(?!\x60)[^]{1,100000}?(?<!\x60)\k<ticks>(?!\x60)`,
    String.raw`~~~[^]{1,100000}?~~~`,
    TEX_SOURCE.source,
    String.raw`\$\$[^]{1,10000}?\$\$`,
    String.raw`\\\([^]{1,1000}?\\\)`,
    String.raw`\$[^\s$](?:[^$\n]{0,1000}[^\s$])?\$(?!\d)`,
  ].join('|'),
  'g',
);

// Private-use characters, which stand on both sides of the number of a piece that was set aside.
const SET_ASIDE = /\ue0f0(\d+)\ue0f1/g;

/** Changes the text around code and formulas. A change may enclose them, but cannot see into them. */
export function changeProse(text: string, change: (prose: string) => string): string {
  const pieces: string[] = [];
  const prose = text.replace(CODE_OR_MATH, (piece) => `\ue0f0${pieces.push(piece) - 1}\ue0f1`);
  return change(prose).replace(SET_ASIDE, (mark, at: string) => pieces[Number(at)] ?? mark);
}

/** The text at its own length, with code and formulas blotted out, for finding a sign's place. */
export function proseOf(text: string): string {
  return text.replace(CODE_OR_MATH, (piece) => 'x'.repeat(piece.length));
}
