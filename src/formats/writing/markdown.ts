import { InputError } from '../../errors';
import { asRawHtml, markdownFieldToHtml } from '../reading/markdown-field';
import { readMarkdown } from '../reading/markdown-file';
import type { ExportedNote } from './types';

const TO_MARKDOWN: [RegExp, string][] = [
  [/<\/?strong>/g, '**'],
  [/<\/?em>/g, '*'],
  [/<\/?code>/g, '`'],
  [/<br>/g, '\n'],
  [/&lt;/g, '<'],
  [/&gt;/g, '>'],
  [/&amp;/g, '&'],
];

/** `Q:` and `A:` entries, each under a comment with what Markdown has no place for. */
export async function toMarkdown(notes: ExportedNote[]): Promise<string> {
  const entries: string[] = [];
  for (const { noteType, deck, tags, fields } of notes) {
    // "-->" in a name would end the comment.
    const details = JSON.stringify({ noteType, deck, tags }).replace(/[>\u2028\u2029]/g, escapeInJson);
    const lines = [`<!-- note ${details} -->`];
    const used = fields.slice(0, fields.findLastIndex((field) => field.html !== '') + 1 || 1);
    for (const [at, { name, html }] of used.entries()) {
      const marker = ['Q:', 'A:'][at] ?? `A (${name}):`;
      lines.push(`${marker}${await spell(html)}`);
    }
    entries.push(`${lines.join('\n')}\n`);
  }
  return entries.join('\n');
}

/** The most readable spelling that reads back as exactly this HTML. */
async function spell(html: string): Promise<string> {
  if (html === '') return '';
  const markdown = TO_MARKDOWN.reduce((text, [pattern, plain]) => text.replace(pattern, plain), html);
  for (const candidate of new Set([markdown, html])) {
    if (await readsBackAs(candidate, html)) return ` ${candidate}`;
  }
  return `\n${asRawHtml(html)}`;
}

async function readsBackAs(markdown: string, html: string): Promise<boolean> {
  // A picture in Markdown's own form would be looked for as a file, and a comment closed by a later field.
  if (/!\[|^<!--/m.test(markdown)) return false;
  const { entries, problems, notices } = await readMarkdown(
    `<!-- note {} -->\nQ: first\nA: ${markdown}\n\n<!-- note {} -->\nQ: next\nA: one`,
  );
  if (entries.length !== 2 || problems.length + notices.length > 0 || entries[0]?.fields[0] !== 'first')
    return false;
  try {
    return (await markdownFieldToHtml(entries[0].fields[1] ?? '')) === html;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function escapeInJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
