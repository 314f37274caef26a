import type { ColumnUse } from '../../src/formats/lists/outline';

export const placeOf = (uses: ColumnUse[], column: number): ColumnUse | undefined =>
  uses.find(({ columns }) => columns.includes(column));

/** The first field must be filled, so its column can only change places with another. */
export function mayTake(uses: ColumnUse[], column: number, to: ColumnUse | undefined): boolean {
  return placeOf(uses, column) !== uses[0] || Boolean(to?.columns.length);
}

/**
 * The choice of columns once `column` goes to the use named `name`, or is left out. Where it takes another's
 * place, that one gets its old place, so one choice swaps front and back.
 */
export function withUse(uses: ColumnUse[], column: number, name: string): Record<string, string[]> {
  const [from, to] = [placeOf(uses, column), uses.find((use) => use.name === name)];
  const displaced = to && (!to.takesMany || from === uses[0]) ? to.columns[0] : undefined;
  const after = (use: ColumnUse): number[] => {
    if (from === to) return use.columns;
    if (use === from) return use.columns.flatMap((each) => (each === column ? (displaced ?? []) : each));
    if (use !== to) return use.columns;
    return displaced === undefined ? [...use.columns, column] : [column, ...use.columns.slice(1)];
  };
  return Object.fromEntries(uses.map((use) => [use.name, after(use).map(String)]));
}
