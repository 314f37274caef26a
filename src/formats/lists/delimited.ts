import { CsvError, parse, type Options } from 'csv-parse/sync';
import { quote } from '../../wording';
import type { TableRow } from './types';

const NEWLINE = 10;
const HASH = 35;
// The parser cannot pause. It is also slow on each row whose width is not that of its first, which this renews.
const ROWS_PER_PARSE = 500;
// Thrown to stop the parser above a comment, whose quotes must not count.
const AT_COMMENT = new Error('A comment follows.');

export type SplitRow = TableRow & { isComment?: true };

/** Splits text into rows. A row with a stray quote is marked broken, and never swallows the rows below it. */
export function* splitRows(text: string, separator: string): Generator<SplitRow> {
  const bytes = Buffer.from(text);
  const options: Options = {
    delimiter: separator,
    quote: !separator.includes('"'),
    record_delimiter: '\n',
    relax_column_count: true,
    trim: true,
  };
  let line = 1;
  let offset = 0;
  const restOfLine = (): string => {
    const end = bytes.indexOf(NEWLINE, offset);
    return bytes.toString('utf8', offset, end === -1 ? bytes.length : end);
  };
  const takeLine = (): string => {
    const rest = restOfLine();
    offset += Buffer.byteLength(rest) + 1;
    return rest;
  };
  const isAtComment = (): boolean => bytes[offset] === HASH && isComment(restOfLine(), separator);

  while (offset < bytes.length) {
    for (; bytes[offset] === NEWLINE; offset++) line++;
    if (isAtComment()) {
      yield { line: line++, cells: [takeLine()], isComment: true };
      continue;
    }
    const start = offset;
    const rows: TableRow[] = [];
    const take = (cells: string[], { bytes: read }: { bytes: number }): string[] => {
      const lines = cells
        .join('')
        .split('\n')
        .map((_, at) => line + at);
      rows.push(lines.length > 1 ? { line, lines, cells } : { line, cells });
      line += lines.length;
      offset = start + read;
      if (isAtComment()) throw AT_COMMENT;
      return cells;
    };
    try {
      parse(bytes.subarray(start), { ...options, to: ROWS_PER_PARSE, on_record: take });
      if (rows.length < ROWS_PER_PARSE) offset = bytes.length;
    } catch (error) {
      if (error instanceof CsvError) rows.push(looseRow(takeLine(), line++, options));
      else if (error !== AT_COMMENT) throw error;
    }
    yield* rows;
  }
}

/** Anki skips a line that starts with `#`. A cell of just that sign heads a column of numbers. */
function isComment(line: string, separator: string): boolean {
  return separator === ' ' || line.split(separator, 1)[0]?.trim() !== '#' || !line.includes(separator);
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
