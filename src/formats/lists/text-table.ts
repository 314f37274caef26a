import { quote } from '../../wording';
import { filledCells, splitRows } from './delimited';
import { GUARD_DIRECTIVE, unguardCell } from './formula-guard';
import { detectSeparator, nameOfSeparator, separatorNamed } from './separator';
import type { Directives, Problem, Table, TableRow } from './types';

const KEYS = [
  ...['separator', 'html', 'tags', 'columns', 'notetype', 'deck', 'if matches', 'match scope'],
  ...['notetype column', 'deck column', 'tags column', 'guid column', GUARD_DIRECTIVE],
];
const DIRECTIVE = new RegExp(`^"?#\\s*(${KEYS.join('|')})\\s*:(.*)$`, 'i');
const EXCEL_SEPARATOR = /^"?sep=(.)"?$/i;

export function hasDirectives(text: string): boolean {
  return DIRECTIVE.test(text.split('\n', 1)[0] ?? '');
}

/** Reads CSV and its relatives, with the `#` lines that Anki puts above them. */
export function readTextTable(
  text: string,
  givenSeparator?: string,
): { table: Table; separator: string; notices: Problem[] } {
  const lines = text.split('\n');
  const directives: Directives = new Map();
  for (const [at, line] of lines.entries()) {
    const directive = directiveIn(line);
    if (!directive && line !== '' && !line.startsWith('#')) break;
    if (!directive) continue;
    directives.set(...directive);
    lines[at] = '';
  }

  const body = lines.join('\n');
  const named = givenSeparator ?? directives.get('separator');
  const separator = named ? separatorNamed(named) : detectSeparator(body);
  const restore = (cells: string[]): string[] =>
    directives.has(GUARD_DIRECTIVE) ? cells.map(unguardCell) : cells;
  const rows: TableRow[] = [];
  const notices: Problem[] = [];
  for (const row of splitRows(body, separator)) {
    if (row.isComment) notices.push(commentNotice(row));
    else if (filledCells(row).length > 0) rows.push({ ...row, cells: restore(row.cells) });
  }
  const [columns] = splitRows(directives.get('columns') ?? '', separator);
  return {
    table: { directives, rows, columnNames: columns && restore(columns.cells) },
    separator: nameOfSeparator(separator),
    notices,
  };
}

function commentNotice({ line, cells }: TableRow): Problem {
  return {
    line,
    reason: `Left out as a comment, as in Anki: ${quote(cells[0])}. If it is a note, put its first cell in double quotes.`,
  };
}

function directiveIn(line: string): [string, string] | undefined {
  const excel = EXCEL_SEPARATOR.exec(line)?.[1];
  if (excel) return ['separator', excel];
  const [, key, value] = DIRECTIVE.exec(line) ?? [];
  if (key === undefined || value === undefined) return undefined;
  // A spreadsheet that saves the file again quotes these lines, and pads them to the table's width.
  const unpadded = value.replace(/(?<=.)[,;\t]{1,1000}$/, '');
  return [key.toLowerCase(), line.startsWith('"') ? unpadded.replace(/"$/, '') : unpadded];
}
