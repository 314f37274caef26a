import { CsvError, parse, type Options } from 'csv-parse/sync';
import { quote } from '../../wording';
import type { TableRow } from './types';

/** Splits text into rows, less the empty ones. A row with a stray quote is marked broken, and never swallows the rows below it. */
export function splitRows(text: string, separator: string, firstLine = 1): TableRow[] {
  const bytes = Buffer.from(text);
  const options: Options = {
    delimiter: separator,
    record_delimiter: '\n',
    relax_column_count: true,
    trim: true,
  };
  const rows: TableRow[] = [];
  let line = firstLine;
  let offset = 0;

  while (offset < bytes.length) {
    const start = offset;
    const take = (cells: string[], { bytes: read }: { bytes: number }): null => {
      if (cells.some(Boolean)) rows.push({ line, cells });
      line += cells.join('').split('\n').length;
      offset = start + read;
      return null;
    };
    try {
      parse(bytes.subarray(start), { ...options, on_record: take });
      break;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
    const lineEnd = bytes.indexOf('\n', offset);
    const end = lineEnd === -1 ? bytes.length : lineEnd;
    rows.push(looseRow(bytes.toString('utf8', offset, end), line++, options));
    offset = end + 1;
  }
  return rows;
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
