import type { Caret } from './caret';

/** What a key or a button of the toolbar does. `lastGap` is the highest number that the note's gaps have. */
export const COMMANDS = {
  bold: (caret: Caret) => caret.style('bold'),
  italic: (caret: Caret) => caret.style('italic'),
  underline: (caret: Caret) => caret.style('underline'),
  gap: (caret: Caret, lastGap: number) => caret.wrap(`{{c${lastGap + 1}::`, '}}'),
  sameGap: (caret: Caret, lastGap: number) => caret.wrap(`{{c${lastGap || 1}::`, '}}'),
  math: (caret: Caret) => caret.wrap('\\(', '\\)'),
  mathBlock: (caret: Caret) => caret.wrap('\\[', '\\]'),
  chemistry: (caret: Caret) => caret.wrap('\\(\\ce{', '}\\)'),
};
export type Command = keyof typeof COMMANDS;
