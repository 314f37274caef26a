import { z } from 'zod';
import { findName } from '../../collection';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';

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

/** Not trimmed: white space in a template is the author's. */
export const side = z.string().min(1, 'it must not be empty');
