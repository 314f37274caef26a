import { posix } from 'node:path';
import { Parser } from 'htmlparser2';
import { format, isDateFormat } from 'numfmt';
import { damaged } from '../archive';
import { filledCells } from './delimited';
import { MAX_CHARACTERS, refuseOver } from './list-limits';
import type { TableRow } from './types';

export interface Sheet {
  name: string;
  rows: TableRow[];
  /** How many empty columns lie left of its cells. */
  indent: number;
}

interface Tabs {
  visible: { name: string; part: string }[];
  countsFrom1904: boolean;
}

interface Parts {
  path: string;
  /** The XML files of the zip that are needed, by name. */
  parts: Map<string, Uint8Array>;
}

export type WorkbookParts = Parts & { tabs: Tabs };

const MAX_CELLS = 10_000_000;
const MAX_SHEETS = 5000;
/** Excel nests a dozen deep. */
const MAX_DEPTH = 100;
const DAYS_FROM_1900_TO_1904 = 1462;
// The formats that a workbook names only by number. Those that follow the reader's region become ISO dates.
const BUILT_IN_FORMATS: Record<string, string> = {
  ...{ 1: '0', 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%', 11: '0.00E+00', 12: '# ?/?' },
  ...{ 13: '# ??/??', 14: 'yyyy-mm-dd', 15: 'd-mmm-yy', 16: 'd-mmm', 17: 'mmm-yy', 18: 'h:mm AM/PM' },
  ...{ 19: 'h:mm:ss AM/PM', 20: 'h:mm', 21: 'h:mm:ss', 22: 'yyyy-mm-dd h:mm', 45: 'mm:ss', 46: '[h]:mm:ss' },
  ...Object.fromEntries([27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, 'yyyy-mm-dd'])),
};

type Attributes = Record<string, string | undefined>;
type Visit = (name: string, attributes: Attributes, text: string, parent?: string) => void;

interface Workbook {
  strings: string[];
  /** The number format of each cell style. */
  formats: (string | undefined)[];
  countsFrom1904: boolean;
  /** Of all sheets so far. */
  read: { characters: number; cells: number };
}

/** Which parts hold the visible sheets. */
export function readTabs(file: Parts): Tabs {
  const tabs: Tabs = { visible: [], countsFrom1904: false };
  const targets = new Map<string | undefined, string>();
  walkXml(file, 'xl/_rels/workbook.xml.rels', (_, { Id, Target = '' }) => {
    targets.set(Id, posix.resolve('/xl', Target).slice(1));
  });
  walkXml(file, 'xl/workbook.xml', (name, attributes) => {
    if (name === 'sheet' && (attributes.state ?? 'visible') === 'visible')
      tabs.visible.push({ name: attributes.name ?? '', part: targets.get(attributes['r:id']) ?? '' });
    if (name === 'workbookPr') tabs.countsFrom1904 = ['1', 'true'].includes(attributes.date1904 ?? '');
  });
  refuseOver(MAX_SHEETS, tabs.visible.length, 'sheets');
  return tabs;
}

/** The visible sheets, each cell as the spreadsheet shows it: "50%" and "007", not 0.5 and 7. */
export function readWorkbook({ tabs: { visible, countsFrom1904 }, ...file }: WorkbookParts): Sheet[] {
  const workbook: Workbook = { strings: [], formats: [], countsFrom1904, read: { characters: 0, cells: 0 } };
  walkXml(file, 'xl/sharedStrings.xml', collectStrings(workbook.strings));
  walkXml(file, 'xl/styles.xml', collectFormats(workbook.formats));
  return visible.map(({ name, part }) => {
    const rows: TableRow[] = [];
    walkXml(file, part, collectRows(rows, workbook));
    return { name, ...squared(rows, workbook) };
  });
}

/** Visits each element as it closes, so children come before their parent. */
function walkXml({ path, parts }: Parts, part: string, visit: Visit): void {
  const open: { name: string; attributes: Attributes; text: string }[] = [];
  const parser = new Parser(
    {
      onopentag: (name, attributes) => {
        if (open.length === MAX_DEPTH) throw damaged(path, `its tags are nested more than ${MAX_DEPTH} deep`);
        open.push({ name: name.replace(/^\w+:/, ''), attributes, text: '' });
      },
      ontext: (text) => {
        const element = open.at(-1);
        if (element) element.text += text;
      },
      onclosetag: () => {
        const element = open.pop();
        if (element) visit(element.name, element.attributes, element.text, open.at(-1)?.name);
      },
    },
    { xmlMode: true },
  );
  parser.end(new TextDecoder().decode(parts.get(part)));
}

function collectStrings(strings: string[]): Visit {
  let runs = '';
  return (name, _, text, parent) => {
    // `rPh` holds the reading aid that Japanese Excel stores with typed text.
    if (name === 't' && parent !== 'rPh') runs += text;
    if (name !== 'si') return;
    strings.push(runs);
    runs = '';
  };
}

function collectFormats(formats: Workbook['formats']): Visit {
  const codes: Attributes = { ...BUILT_IN_FORMATS };
  return (name, { numFmtId = '', formatCode }, _, parent) => {
    if (name === 'numFmt' && parent === 'numFmts') codes[numFmtId] = formatCode;
    if (name === 'xf' && parent === 'cellXfs') formats.push(codes[numFmtId]);
  };
}

function collectRows(rows: TableRow[], workbook: Workbook): Visit {
  let row: TableRow = { line: 0, cells: [] };
  let line = 0;
  let column = -1;
  let value = '';
  let hasFormula = false;
  return (name, attributes, text, parent) => {
    if (name === 'v' || (name === 't' && parent !== 'rPh')) value += text;
    if (name === 'f') hasFormula = true;
    if (name === 'c') {
      column = attributes.r ? columnOf(attributes.r) : column + 1;
      const isUncalculated = hasFormula && value === '' && attributes.t !== 'str';
      if (isUncalculated || attributes.t === 'e') {
        const state = isUncalculated ? 'a formula with no saved result' : `the error ${value}`;
        row.broken = `Cell ${attributes.r ?? column + 1} holds ${state}. Mend it in the spreadsheet and save again.`;
      }
      if (value !== '' || isUncalculated) {
        const cell = shown(value, attributes, workbook) || (isUncalculated ? '=' : '');
        refuseOver(
          MAX_CHARACTERS,
          (workbook.read.characters += cell.length),
          'or more characters in its cells',
        );
        row.cells[column] = cell;
      }
      [value, hasFormula] = ['', false];
    }
    if (name === 'row') {
      line = Number(attributes.r ?? line + 1);
      if (filledCells(row).length > 0) rows.push({ ...row, line });
      [row, column] = [{ line: 0, cells: [] }, -1];
    }
  };
}

function shown(value: string, { t: type = 'n', s: style = '0' }: Attributes, workbook: Workbook): string {
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  if (type !== 'n' || value === '') {
    const text = type === 's' ? (workbook.strings[Number(value)] ?? '') : value;
    const unescaped = text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
    return unescaped.replace(/\r\n?/g, '\n');
  }
  const code = workbook.formats[Number(style)];
  // A spreadsheet keeps 15 digits, and the rest is rounding noise.
  if (!code || /^(general|@)$/i.test(code)) return String(Number(Number(value).toPrecision(15)));
  const shift = workbook.countsFrom1904 && isDateFormat(code) ? DAYS_FROM_1900_TO_1904 : 0;
  return format(code, Number(value) + shift, { throws: false, invalid: value, overflow: value }).trim();
}

function columnOf(reference: string): number {
  const letters = /^[A-Z]{1,3}/.exec(reference)?.[0] ?? 'A';
  return [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0) - 1;
}

/** Gives every row the columns that are in use, as a CSV of the table alone would. */
function squared(rows: TableRow[], { read }: Workbook): Omit<Sheet, 'name'> {
  if (rows.length === 0) return { rows, indent: 0 };
  const used = [...new Set(rows.flatMap((row) => Object.keys(row.cells).map(Number)))].sort((a, b) => a - b);
  const [indent = 0] = used;
  const length = (used.at(-1) ?? 0) - indent + 1;
  refuseOver(MAX_CELLS, (read.cells += length * rows.length), 'or more cells');
  const square = (row: TableRow): TableRow => ({
    ...row,
    cells: Array.from({ length }, (_, at) => row.cells[indent + at] ?? ''),
  });
  return { rows: rows.map(square), indent };
}
