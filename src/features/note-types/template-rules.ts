import { z } from 'zod';
import { InputError } from '../../errors';
import { quote, quoteAll } from '../../toolkit';

const BUILT_IN = ['FrontSide', 'Tags', 'Type', 'Deck', 'Subdeck', 'Card', 'CardFlag', 'CardID'];

/** Not trimmed: white space in a template is the author's. */
export const side = z.string().min(1, 'it must not be empty');

/** The fields that a template side names, past its filters and conditions. */
function fieldsUsed(html: string): string[] {
  const tags = html.replace(/<!--.*?-->/gs, '').matchAll(/\{\{+([^{}]*)\}\}/g);
  return [...tags].map(([, tag = '']) => (tag.split(':').at(-1) ?? '').trim().replace(/^[#/^]\s*/, ''));
}

/** Anki refuses these too, but without naming the fields that there are. */
export function checkTemplate(
  name: string,
  sides: { Front: string; Back: string },
  fields: readonly string[],
): void {
  const unknown = fieldsUsed(sides.Front + sides.Back).filter(
    (field) => field !== '' && !fields.includes(field) && !BUILT_IN.includes(field) && !/^c\d+$/.test(field),
  );
  if (unknown.length === 0) return;
  throw new InputError(
    `The template ${quote(name)} uses ${quoteAll([...new Set(unknown)])}, but the fields are ${quoteAll(fields)} (case matters). Nothing was changed.`,
  );
}
