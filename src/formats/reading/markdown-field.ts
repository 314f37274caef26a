import { markdownToHtml, type PictureNamer } from '../../content/markdown';

const RAW_HTML = /^(`{3,})\{=html\}\n([^]*)\n\1$/;

/** Pandoc's block for HTML that must pass through untouched. */
export function asRawHtml(html: string): string {
  const longest = (html.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}{=html}\n${html}\n${fence}`;
}

export async function markdownFieldToHtml(markdown: string, namePicture?: PictureNamer): Promise<string> {
  return RAW_HTML.exec(markdown)?.[2] ?? markdownToHtml(markdown, namePicture);
}
