import { sumBy } from 'es-toolkit';
import { InputError } from '../../errors';
import { refuseHeapedMarks } from '../../watchdog';
import type { ListContent } from './source';
import type { Table } from './types';

const MAX_ROWS = 200_000;
const MAX_COLUMNS = 1000;
const MAX_CELLS = 20_000_000;
/** What the largest text file holds. A shared string or a block reference can multiply a small file's text. */
export const MAX_CHARACTERS = 55_000_000;

/** Refuses a list that is too large for what is done with it next. */
export function checkSize(source: ListContent): ListContent {
  const rows =
    'tables' in source
      ? source.tables.flatMap((table) => table.rows.map(({ cells }) => cells))
      : source.markdown.entries.map(({ fields, tags, deck = '' }) => [...fields, ...tags, deck]);
  refuseOver(MAX_ROWS, rows.length, 'rows');
  if ('tables' in source) refuseOver(MAX_CELLS, sumBy(source.tables, cellsOf), 'cells');
  // Each note gets the tags and the deck of the lines above the table.
  const repeated = 'tables' in source ? sumBy(source.tables, repeatedIn) : 0;
  const characters = sumBy(rows, (cells) => sumBy(cells, (cell) => cell.length));
  refuseOver(MAX_CHARACTERS, characters + repeated, 'characters in its notes');
  for (const cells of rows) cells.forEach(refuseHeapedMarks);
  return source;
}

export function refuseOver(limit: number, found: number, what: string): void {
  if (found > limit)
    throw new InputError(`The file has ${found} ${what}, and the limit is ${limit}. Split it.`);
}

/** As if every row were as wide as the widest. It drops the blank cells that lie past the limit. */
function cellsOf({ rows, columnNames = [] }: Table): number {
  let widest = 0;
  for (const cells of [columnNames, ...rows.map((row) => row.cells)]) {
    if (cells.length > MAX_COLUMNS) {
      // A spreadsheet may pad its rows to 16,384 cells.
      cells.length = Math.max(2, cells.findLastIndex((cell) => cell.trim() !== '') + 1);
      refuseOver(MAX_COLUMNS, cells.length, 'columns');
    }
    widest = Math.max(widest, cells.length);
  }
  return widest * rows.length;
}

function repeatedIn({ rows, directives }: Table): number {
  return rows.length * sumBy(['tags', 'deck'], (key) => directives.get(key)?.length ?? 0);
}
