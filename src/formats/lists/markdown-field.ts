const RAW_HTML = /^(`{3,})\{=html\}\n([^]*)\n\1$/;

/** Pandoc's block for HTML that must pass through untouched. */
export function asRawHtml(html: string): string {
  const longest = (html.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}{=html}\n${html}\n${fence}`;
}

/** The HTML of a field that is one such block. */
export function rawHtmlOf(markdown: string): string | undefined {
  return RAW_HTML.exec(markdown)?.[2];
}
