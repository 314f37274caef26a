import { quote } from '../../wording';
import { filledCells } from './delimited';
import { nameKey, roleOf } from './labels';
import type { Problem, Table, TableRow } from './types';

export interface Layout {
  header?: TableRow;
  data: TableRow[];
  /** Rows that were left out as a title, and a first row that may be a header after all. */
  notices: Problem[];
}

const ROWS_SEARCHED = 12;

/** Tells the title and the header from the data. */
export function findLayout(table: Table, fieldNames: string[]): Layout {
  const rows = table.rows.filter((row) => filledCells(row).length > 0);
  // Anki's own exports have neither, and their first note may well be "question" and "answer".
  const isDescribed = table.columnNames || [...table.directives.keys()].some((key) => key.includes('column'));
  if (isDescribed) return { data: rows, notices: [] };

  const fieldKeys = new Set(fieldNames.map(nameKey));
  const labelsIn = (row: TableRow): string[] =>
    filledCells(row).filter((cell) => fieldKeys.has(nameKey(cell)) || roleOf(cell));
  const isOneColumn = rows.every((row) => row.cells.length === 1);

  const isHeader = (row: TableRow, index: number): boolean => {
    const width = filledCells(row).length;
    const labels = labelsIn(row);
    if (labels.length < (isOneColumn ? 1 : 2) || labels.length < width / 3 || isTranslation(row))
      return false;
    const above = rows.slice(0, index);
    const isSetApart = followsGap(rows, index) && labels.length === width;
    return isSetApart || above.every((title) => filledCells(title).length < width);
  };
  const headerAt = rows.slice(0, ROWS_SEARCHED).findIndex(isHeader);
  const titleCount = headerAt === -1 && !isOneColumn ? countTitles(rows) : Math.max(0, headerAt);
  const header = rows[headerAt];
  const below = rows.slice(header ? headerAt + 1 : titleCount);
  // Files that were joined bring their headers along.
  const repeatsHeader = (row: TableRow): boolean =>
    !!header &&
    row.cells.every((cell, at) => cell.trim() === header.cells[at]?.trim()) &&
    row.cells.length === header.cells.length;
  const data = below.filter((row) => !repeatsHeader(row));

  const notices = [...rows.slice(0, titleCount), ...below.filter(repeatsHeader)].map((row) => ({
    line: row.line,
    reason: `Left out as a title: ${quote(filledCells(row).join(' '))}.`,
  }));
  if (!header && data[0] && labelsIn(data[0]).length > 0) {
    const text = quote(filledCells(data[0]).join(', '));
    notices.push({
      line: data[0].line,
      reason: `${text} was read as a note. If it is a header, delete that note.`,
    });
  }
  return { header, data, notices };
}

/** "word, palabra" is the first row of a vocabulary list: a header does not name one side twice. */
function isTranslation(row: TableRow): boolean {
  const [first, second, third] = filledCells(row).map((cell) => roleOf(cell) ?? 'unknown');
  return third === undefined && first === second && (first === 'front' || first === 'back');
}

/** With no header below it, a lone cell is a title unless it could be a note with a blank back. */
function countTitles(rows: TableRow[]): number {
  const isLone = (row: TableRow): boolean => filledCells(row).length === 1 && !row.broken;
  const lone = rows.findIndex((row) => !isLone(row));
  if (lone === -1 || lone > ROWS_SEARCHED) return 0;
  const isTitle = ({ cells: [text = '', ...rest] }: TableRow): boolean =>
    !text.includes('{{c') && (rest.length !== 1 || /^(#|\/\/)/.test(text) || followsGap(rows, lone));
  return rows.slice(0, lone).every(isTitle) ? lone : 0;
}

function followsGap(rows: TableRow[], index: number): boolean {
  const [above, row] = [rows[index - 1], rows[index]];
  return !!above && !!row && row.line > above.line + above.cells.join('').split('\n').length;
}
