import { renderMarkdown } from '../../content/markdown';
import { InputError } from '../../errors';
import { asRawHtml, rawHtmlOf } from '../lists/markdown-field';
import { readMarkdown } from '../lists/markdown-file';

const TO_MARKDOWN: [RegExp, string][] = [
  [/<\/?strong>/g, '**'],
  [/<\/?em>/g, '*'],
  [/<\/?code>/g, '`'],
  [/<br>/g, '\n'],
  [/&lt;/g, '<'],
  [/&gt;/g, '>'],
  [/&amp;/g, '&'],
];

/** The most readable spelling that reads back as exactly this HTML. */
export function spell(html: string): string {
  if (html === '') return '';
  const markdown = TO_MARKDOWN.reduce((text, [pattern, plain]) => text.replace(pattern, plain), html);
  for (const candidate of new Set([markdown, html])) {
    if (readsBackAs(candidate, html)) return ` ${candidate}`;
  }
  return `\n${asRawHtml(html)}`;
}

function readsBackAs(markdown: string, html: string): boolean {
  // A picture in Markdown's own form would be looked for as a file, and a comment closed by a later field.
  if (/!\[|^<!--/m.test(markdown)) return false;
  const { entries, problems, notices } = readMarkdown(
    `<!-- note {} -->\nQ: first\nA: ${markdown}\n\n<!-- note {} -->\nQ: next\nA: one`,
  );
  if (entries.length !== 2 || problems.length + notices.length > 0 || entries[0]?.fields[0] !== 'first')
    return false;
  const field = entries[0].fields[1] ?? '';
  try {
    return (rawHtmlOf(field) ?? renderMarkdown({ markdown: field }).html) === html;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
