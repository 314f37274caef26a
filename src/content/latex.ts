/** The tags whose content Anki hands to LaTeX. The bound keeps a stray opening from costing a full scan. */
export const TEX_SOURCE =
  /\[latex\]([^]{0,10000}?)\[\/latex\]|\[\$\]([^]{0,10000}?)\[\/\$\]|\[\$\$\]([^]{0,10000}?)\[\/\$\$\]/gi;

/** LaTeX's running text, with its formulas between the delimiters that cards use. */
export function latexText(source: string): string {
  const text = source
    .replace(/\\begin\{displaymath\}([^]*?)\\end\{displaymath\}/g, '\\[$1\\]')
    .replace(/(?<!\\)\$\$([^]+?)\$\$/g, '\\[$1\\]')
    .replace(/(?<!\\)\$((?:\\.|[^$\\])+)\$/g, '\\($1\\)');
  return /^\s*\\begin\{(align|equation|gather)/.test(text) ? `\\[${text}\\]` : text;
}

/** The same for the tags in a note that Anki has not rendered yet. */
export function withoutLatexTags(html: string): string {
  return html.replace(TEX_SOURCE, (_, text?: string, inline?: string, display?: string) => {
    if (text !== undefined) return latexText(text);
    return inline === undefined ? `\\[${display}\\]` : `\\(${inline}\\)`;
  });
}
