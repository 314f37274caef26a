import { InputError } from '../../errors';
import { quote, quoteAll, suggest } from '../../wording';
import { filledCells } from './delimited';
import { nameKey } from './labels';
import type { ListContent } from './source';
import type { Table } from './types';
import type { Sheet } from './workbook';

const ALL = ['all', '*'];

/** The sheet that is wanted, all that have a table, or else the first that has one. */
export function chooseSheets(sheets: Sheet[], path: string, wanted?: string): ListContent {
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const listed = filled.map(({ name, rows }) => ({ name, rows: rows.length }));
  return { ...choose(sheets, filled, path, wanted), sheets: listed };
}

function choose(sheets: Sheet[], filled: Sheet[], path: string, wanted?: string): ListContent {
  const [first] = filled;
  if (!first) throw new InputError(`${path} has no visible sheet with anything in it.`);

  if (wanted === undefined) {
    // A cover sheet has no table.
    const sheet = filled.find((each) => pairsIn(each) > 1) ?? first;
    const others = filled.filter((other) => other !== sheet).map(({ name }) => name);
    const reason = `Only the sheet ${quote(sheet.name)} was read. To import ${quoteAll(others)}, name one in sheet, or give sheet "all".`;
    return { ...fromSheet(sheet), notices: others.length > 0 ? [{ line: 1, reason }] : [] };
  }

  const named = sheets.find(({ name }) => name === wanted);
  if (!named && ALL.includes(wanted.toLowerCase())) return fromAll(filled);
  const sheet =
    named ?? sheets.find(({ name }) => nameKey(name) === nameKey(wanted)) ?? sheets[Number(wanted) - 1];
  if (sheet) return fromSheet(sheet);
  const names = sheets.map(({ name }) => name);
  throw new InputError(`The workbook has no visible sheet ${quote(wanted)}. ${suggest(wanted, names)}`);
}

function fromSheet(sheet: Sheet): ListContent {
  return { tables: [tableOf(sheet)], read: { format: 'xlsx', sheet: sheet.name }, notices: [] };
}

function fromAll(sheets: Sheet[]): ListContent {
  const hasNotes = (sheet: Sheet): boolean =>
    pairsIn(sheet) > 0 || sheet.rows.some(({ cells }) => cells.join().includes('{{c'));
  const taken = sheets.filter(hasNotes);
  return {
    tables: taken.map((sheet) => ({ ...tableOf(sheet), sheet: sheet.name })),
    read: { format: 'xlsx', sheet: taken.map(({ name }) => name).join(', ') },
    notices: sheets
      .filter((sheet) => !taken.includes(sheet))
      .map(({ name }) => ({ line: 1, sheet: name, reason: 'Left out, as no row of it has two cells.' })),
  };
}

function tableOf({ rows, indent }: Sheet): Table {
  return { rows, indent, directives: new Map() };
}

function pairsIn({ rows }: Sheet): number {
  return rows.filter((row) => filledCells(row).length > 1).length;
}
