import type { NoteType } from '../../collection';
import { InputError } from '../../errors';
import type { FieldColumns, SpecialColumns } from '../../formats/lists/columns';
import { nameKey, roleOf } from '../../formats/lists/labels';
import type { Steering } from '../../formats/lists/types';
import { quote, quoteAll, suggest } from '../../toolkit';
import { findField, requireField } from '../note-types';

/** What a column can be chosen by. */
interface Columns {
  /** The header's cells, if there is one. */
  names: string[];
  width: number;
  /** How many empty columns of a sheet lie left of the first. */
  indent: number;
}

/** The caller's `columns`, held against one table. */
export class ColumnChoice {
  /** Zero-based, by the caller's name for the field. */
  private readonly places = new Map<string, number[]>();
  /** The columns that were given for `tags` and `deck`. Where an empty list was given, the key has no value. */
  readonly special: SpecialColumns = {};

  constructor(given: NonNullable<Steering['columns']>, columns: Columns, noteType: NoteType) {
    for (const [name, column] of Object.entries(given)) {
      const role = findField(noteType, name) === undefined ? roleOf(name) : undefined;
      const places = [column].flat().map((each) => placeOf(each, columns));
      if (role === 'tags' || role === 'deck') this.special[role] = places[0];
      else this.places.set(name, places);
    }
    if (this.fieldColumns(noteType).sources[0]?.length === 0) {
      throw new InputError(`Give columns a column for ${quote(noteType.fields[0])}, which must be filled.`);
    }
  }

  /** The columns that go into fields. */
  get used(): number[] {
    return [...this.places.values()].flat();
  }

  fieldColumns(noteType: NoteType): FieldColumns {
    const sources = noteType.fields.map((): number[] => []);
    for (const [name, places] of this.places) sources[fieldIndex(noteType, name)]?.push(...places);
    return { sources, surplus: [] };
  }
}

/** One list may mix questions and gaps, so "Front" also serves for the "Text" of a cloze. */
function fieldIndex(noteType: NoteType, name: string): number {
  const side = ['front', 'back'].indexOf(roleOf(name) ?? '');
  const isBySide = side !== -1 && noteType.fields.length === 2 && findField(noteType, name) === undefined;
  return isBySide ? side : noteType.fields.indexOf(requireField(noteType, name));
}

function placeOf(column: string, { names, width, indent }: Columns): number {
  const numbered = /^\d+$/.test(column.trim()) ? Number(column) - 1 - indent : undefined;
  if (numbered !== undefined && numbered >= 0 && numbered < width) return numbered;

  const exact = names.filter((name) => name === column);
  const [name, twin] = exact.length > 0 ? exact : names.filter((each) => nameKey(each) === nameKey(column));
  if (name !== undefined && twin === undefined) return names.indexOf(name);

  const numbers = `a number from ${indent + 1} to ${indent + width}`;
  if (twin !== undefined) throw new InputError(`Two columns are named ${quote(column)}. Give ${numbers}.`);
  const advice =
    numbered !== undefined || names.length === 0
      ? `Give ${numbers}${names.length > 0 ? `, or one of ${quoteAll(names)}` : ''}.`
      : suggest(column, names);
  throw new InputError(`The table has no column ${quote(column)}. ${advice}`);
}
