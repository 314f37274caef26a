import { findName, type NoteType } from '../../collection';
import { InputError } from '../../errors';
import { quote, quoteAll } from '../../toolkit';

type Fielded = Pick<NoteType, 'name' | 'fields' | 'standsFor'>;

/** The stored name of the field that a caller means, in any case or by its English stock name. */
export function findField(type: Fielded, name: string): string | undefined {
  const english = type.standsFor?.fields ?? {};
  const stockName = findName(name, Object.keys(english));
  return findName(name, type.fields) ?? (stockName && english[stockName]);
}

export function requireField(type: Fielded, name: string): string {
  const field = findField(type, name);
  if (field !== undefined) return field;
  throw new InputError(
    `The note type ${quote(type.name)} has no field ${quote(name)}. Its fields are ${quoteAll(type.fields)}.`,
  );
}

/** The caller's values under the stored field names. Anki would drop the text of an unknown field silently. */
export function matchFields(type: Fielded, given: Record<string, string>): Record<string, string> {
  const matched = new Map<string, string>();
  for (const [name, value] of Object.entries(given)) {
    const field = requireField(type, name);
    if (matched.has(field))
      throw new InputError(`The field ${quote(field)} is given twice, once as ${quote(name)}. Give it once.`);
    matched.set(field, value);
  }
  return Object.fromEntries(matched);
}

/** What to tell the caller when another type stood in for the one named. */
export function substitutionNote({ name, standsFor }: Fielded): string | undefined {
  return standsFor && `In this collection ${quote(standsFor.name)} is called ${quote(name)}.`;
}
