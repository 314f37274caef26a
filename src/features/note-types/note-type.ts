import type { Model } from '../../anki/actions/note-types';
import { findName } from '../../anki/names';
import { InputError } from '../../errors';
import { quote, quoteAll } from '../../toolkit';

export interface Template {
  name: string;
  front: string;
  back: string;
  /** The deck that gets its cards, whichever deck a note is added to. */
  deckId?: number;
}

export interface NoteType {
  name: string;
  isCloze: boolean;
  css: string;
  fields: string[];
  templates: Template[];
  /** Which stock type it descends from. Copies inherit this, and brand-new types claim to be Basic. */
  stockKind?: number;
  /** Each field's role, in cloze and occlusion types. */
  fieldTags?: (number | undefined)[];
  /** Set when it was asked for by an English stock name: that name, and its fields under their English names. */
  standsFor?: { name: string; fields: Record<string, string> };
}

export function fromModel(model: Model): NoteType {
  return {
    name: model.name,
    isCloze: model.type === 1,
    css: model.css,
    fields: model.flds.map(({ name }) => name),
    templates: model.tmpls.map(({ name, qfmt, afmt, did }) => ({
      name,
      front: qfmt,
      back: afmt,
      deckId: did ?? undefined,
    })),
    stockKind: model.originalStockKind ?? undefined,
    fieldTags: model.flds.map(({ tag }) => tag ?? undefined),
  };
}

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
