import { InputError } from '../../errors';
import { nameKey, roleOf } from './labels';
import type { Directives } from './types';

const DIRECTIVE_OF = {
  tags: 'tags column',
  deck: 'deck column',
  noteType: 'notetype column',
  id: 'guid column',
};

/** The columns that describe a note instead of filling a field, by zero-based position. */
export type SpecialColumns = Partial<Record<keyof typeof DIRECTIVE_OF, number>>;

export interface FieldColumns {
  /** For each field, the columns that go into it. */
  sources: number[][];
  /** Those of the last field's columns that had no field of their own. */
  surplus: number[];
  /** Columns that were not joined to a field, because a card asks that field. */
  unasked?: number[];
}

export function specialColumns(
  directives: Directives,
  names: string[],
  fieldNames: string[],
): SpecialColumns {
  const fieldKeys = new Set(fieldNames.map(nameKey));
  const isDescribed = Object.values(DIRECTIVE_OF).some((key) => directives.has(key));
  const special: SpecialColumns = {};
  for (const [role, key] of Object.entries(DIRECTIVE_OF) as [keyof SpecialColumns, string][]) {
    const given = directives.get(key)?.trim();
    if (given !== undefined && !/^\d+$/.test(given)) {
      throw new InputError(`"#${key}:${given}" must give a column's number, counted from 1.`);
    }
    const named = isDescribed
      ? -1
      : names.findIndex((name) => roleOf(name) === role && !fieldKeys.has(nameKey(name)));
    const column = given === undefined ? named : Number(given) - 1;
    if (column >= 0) special[role] = column;
  }
  return special;
}

/** Matches columns to fields: by the field's name, then by a usual label for a side, then by position. */
export function fieldColumns(columns: number[], names: string[], fieldNames: string[]): FieldColumns {
  const sources = fieldNames.map((): number[] => []);
  const free = new Set(columns);
  const assign = (fits: (name: string, field: number) => boolean): void => {
    sources.forEach((source, field) => {
      const column = source.length === 0 ? [...free].find((at) => fits(names[at] ?? '', field)) : undefined;
      if (column === undefined) return;
      source.push(column);
      free.delete(column);
    });
  };
  const sideOf = (field: number): string | undefined => {
    const role = roleOf(fieldNames[field] ?? '');
    return role ?? ['front', 'back'][field];
  };

  assign((name, field) => name === fieldNames[field]);
  assign((name, field) => name !== '' && nameKey(name) === nameKey(fieldNames[field] ?? ''));
  assign((name, field) => ['front', 'back'].some((side) => roleOf(name) === side && sideOf(field) === side));
  assign(() => true);
  sources.at(-1)?.push(...free);
  return { sources, surplus: [...free] };
}
