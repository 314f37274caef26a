import { mapGently } from '../../breathe';
import { splitRows } from './delimited';
import { GUARD_DIRECTIVE, unguardCell } from './formula-guard';
import { detectSeparator, nameOfSeparator, separatorNamed } from './separator';
import type { Directives, Table } from './types';

const KEYS = [
  ...['separator', 'html', 'tags', 'columns', 'notetype', 'deck', 'if matches', 'match scope'],
  ...['notetype column', 'deck column', 'tags column', 'guid column', GUARD_DIRECTIVE],
];
const DIRECTIVE = new RegExp(`^"?#\\s*(${KEYS.join('|')})\\s*:(.*)$`, 'i');
const UNKNOWN_DIRECTIVE = /^#[a-z ]+:[^\t,;|]*$/;
const EXCEL_SEPARATOR = /^"?sep=(.)"?$/i;

export function hasDirectives(text: string): boolean {
  return DIRECTIVE.test(text.split('\n', 1)[0] ?? '');
}

/** Reads CSV and its relatives, with the `#` lines that Anki puts above them. */
export async function readTextTable(text: string): Promise<Table & { separator: string }> {
  const lines = text.split('\n');
  const directives: Directives = new Map();
  let count = 0;
  for (const line of lines) {
    const directive = directiveIn(line);
    if (directive) directives.set(...directive);
    else if (line !== '' && !UNKNOWN_DIRECTIVE.test(line)) break;
    count++;
  }

  const body = lines.slice(count).join('\n');
  const named = directives.get('separator');
  const separator = named ? separatorNamed(named) : detectSeparator(body, count + 1);
  const restore = (cells: string[]): string[] =>
    directives.has(GUARD_DIRECTIVE) ? cells.map(unguardCell) : cells;
  const [columns] = splitRows(directives.get('columns') ?? '', separator);
  return {
    directives,
    separator: nameOfSeparator(separator),
    columnNames: columns && restore(columns.cells),
    rows: await mapGently(splitRows(body, separator, count + 1), (row) => ({
      ...row,
      cells: restore(row.cells),
    })),
  };
}

function directiveIn(line: string): [string, string] | undefined {
  const excel = EXCEL_SEPARATOR.exec(line)?.[1];
  if (excel) return ['separator', excel];
  const [, key, value] = DIRECTIVE.exec(line) ?? [];
  if (key === undefined || value === undefined) return undefined;
  // A spreadsheet that saves the file again quotes these lines, and pads them to the table's width.
  const unpadded = value.replace(/(?<=.)[,;\t]+$/, '');
  return [key.toLowerCase(), line.startsWith('"') ? unpadded.replace(/"$/, '') : unpadded];
}
