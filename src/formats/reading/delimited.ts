import { CsvError, parse, type Options } from 'csv-parse/sync';
import { quote } from '../../wording';
import type { TableRow } from './types';

const NEWLINE = 10;
// The parser cannot pause. It is also slow on each row whose width is not that of its first, which this renews.
const ROWS_PER_PARSE = 500;

/** Splits text into rows, less the empty ones. A row with a stray quote is marked broken, and never swallows the rows below it. */
export function* splitRows(text: string, separator: string, firstLine = 1): Generator<TableRow> {
  const bytes = Buffer.from(text);
  const options: Options = {
    delimiter: separator,
    record_delimiter: '\n',
    relax_column_count: true,
    trim: true,
  };
  let line = firstLine;
  let offset = 0;

  while (offset < bytes.length) {
    for (; bytes[offset] === NEWLINE; offset++) line++;
    const start = offset;
    const rows: TableRow[] = [];
    let taken = 0;
    const take = (cells: string[], { bytes: read }: { bytes: number }): string[] => {
      if (cells.some(Boolean)) rows.push({ line, cells });
      line += cells.join('').split('\n').length;
      offset = start + read;
      taken++;
      return cells;
    };
    try {
      parse(bytes.subarray(start), { ...options, to: ROWS_PER_PARSE, on_record: take });
      if (taken < ROWS_PER_PARSE) offset = bytes.length;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      const lineEnd = bytes.indexOf(NEWLINE, offset);
      const end = lineEnd === -1 ? bytes.length : lineEnd;
      rows.push(looseRow(bytes.toString('utf8', offset, end), line++, options));
      offset = end + 1;
    }
    yield* rows;
  }
}

/** Quotes inside a cell are text, as in `5" disk` or `"Yes," she said`. */
function looseRow(text: string, line: number, options: Options): TableRow {
  for (const trim of [true, false]) {
    try {
      const [cells = []] = parse(text, { ...options, trim, relax_quotes: true });
      return { line, cells };
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  const broken = `A quote opens a cell and is never closed, in ${quote(text)}. Close it or remove it.`;
  return { line, cells: [text], broken };
}

export function filledCells(row: TableRow): string[] {
  return row.cells.filter((cell) => cell.trim() !== '');
}
