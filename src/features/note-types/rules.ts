import { z } from 'zod';
import { findName } from '../../anki';
import { InputError } from '../../errors';
import { quote, quoteAll } from '../../toolkit';

export const ONE_WAY_SYNC =
  'The next sync must be one-way. Upload from this device, or this change is lost; work on other devices that has not synced yet is lost by that upload.';

/** Anki would silently strip these characters, or add a `+` to a name that is taken. */
export function checkNewFieldName(name: string, existing: readonly string[]): void {
  if (/[:{}"]|^[#/^]/.test(name)) {
    throw new InputError(
      `The field name ${quote(name)} cannot hold : { } " or start with # / ^. Choose another.`,
    );
  }
  const clash = findName(name, existing);
  if (clash !== undefined)
    throw new InputError(
      `There is already a field ${quote(clash)}. Choose another name than ${quote(name)}.`,
    );
}

export function checkPosition(index: number, last: number): void {
  if (index > last) throw new InputError(`The index ${index} is past the end. Use 0 to ${last}.`);
}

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
