import type { CssNode, ParseOptions } from 'css-tree';
import parseWithCssTree from 'css-tree/parser';

/**
 * css-tree reuses its list of tokens, and reads the entry at the text's length. A bracket left there by a
 * longer text makes a stray closing one loop for ever, so that entry is overwritten first.
 */
export function parse(css: string, options: ParseOptions): CssNode {
  parseWithCssTree(';'.repeat(css.length), { context: 'declarationList' });
  return parseWithCssTree(css, options);
}
