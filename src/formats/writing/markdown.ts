import { yieldIfBusy } from '../../event-loop';
import { InputError } from '../../errors';
import { SHORT_CHARACTERS } from '../../watchdog';
import { parse, Patience } from '../parsing/parse';
import { asRawHtml } from '../lists/markdown-field';
import { spell } from './spelling';
import type { ExportedNote } from './types';

/** `Q:` and `A:` entries, each under a comment with what Markdown has no place for. */
export async function toMarkdown(notes: ExportedNote[]): Promise<string> {
  const entries: string[] = [];
  const patience = new Patience();
  for (const { noteType, deck, tags, fields } of notes) {
    // "-->" in a name would end the comment.
    const details = JSON.stringify({ noteType, deck, tags }).replace(/[>\u2028\u2029]/g, escapeInJson);
    const lines = [`<!-- note ${details} -->`];
    const used = fields.slice(0, fields.findLastIndex((field) => field.html !== '') + 1 || 1);
    for (const [at, { name, html }] of used.entries()) {
      await yieldIfBusy();
      const marker = ['Q:', 'A:'][at] ?? `A (${name}):`;
      lines.push(`${marker}${await spellWithinLimits(html, patience)}`);
    }
    entries.push(`${lines.join('\n')}\n`);
  }
  return entries.join('\n');
}

/** A field that is too intricate to spell is written as the HTML that it is. */
async function spellWithinLimits(html: string, patience: Patience): Promise<string> {
  if (html.length <= SHORT_CHARACTERS) return spell(html);
  try {
    return await parse('spelling', html, { what: 'A field', advice: '', size: html.length, patience });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `\n${asRawHtml(html)}`;
  }
}

function escapeInJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
