import { posix } from 'node:path';
import { Parser } from 'htmlparser2';
import { format, isDateFormat } from 'numfmt';
import { Archive, damaged, type ArchiveLimits } from '../../anki/apkg/archive';
import { breathe, mapGently } from '../../breathe';
import { MIB } from '../../config/limits';
import { InputError } from '../../errors';
import { filledCells } from './delimited';
import type { TableRow } from './types';

export interface Sheet {
  name: string;
  rows: TableRow[];
  /** How many empty columns lie left of its cells. */
  indent: number;
}

export const WORKBOOK_LIMITS: ArchiveLimits = {
  entries: 10_000,
  entryBytes: 100 * MIB,
  totalBytes: 500 * MIB,
};

const MAX_CELLS = 5_000_000;
const CHARACTERS_PER_STEP = 100_000;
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
}

/** The visible sheets, each cell as the spreadsheet shows it: "50%" and "007", not 0.5 and 7. */
export async function readWorkbook(path: string): Promise<Sheet[]> {
  const archive = await Archive.open(path, WORKBOOK_LIMITS);
  const walk = async (entry: string, visit: Visit): Promise<void> => {
    if (archive.has(entry)) await walkXml((await archive.read(entry)).toString(), visit);
  };
  try {
    if (!archive.has('xl/workbook.xml')) throw damaged(path, 'it holds no workbook');
    const workbook: Workbook = { strings: [], formats: [], countsFrom1904: false };
    const entries = new Map<string | undefined, string>();
    const tabs: Attributes[] = [];
    await walk('xl/_rels/workbook.xml.rels', (_, { Id, Target = '' }) => {
      entries.set(Id, posix.resolve('/xl', Target).slice(1));
    });
    await walk('xl/workbook.xml', (name, attributes) => {
      if (name === 'sheet' && (attributes.state ?? 'visible') === 'visible') tabs.push(attributes);
      if (name === 'workbookPr') workbook.countsFrom1904 = ['1', 'true'].includes(attributes.date1904 ?? '');
    });
    await walk('xl/sharedStrings.xml', collectStrings(workbook.strings));
    await walk('xl/styles.xml', collectFormats(workbook.formats));

    const sheets: Sheet[] = [];
    for (const tab of tabs) {
      const rows: TableRow[] = [];
      await walk(entries.get(tab['r:id']) ?? '', collectRows(rows, workbook));
      sheets.push({ name: tab.name ?? '', ...(await squared(rows)) });
    }
    return sheets;
  } finally {
    archive.close();
  }
}

/** Visits each element as it closes, so children come before their parent. */
async function walkXml(xml: string, visit: Visit): Promise<void> {
  const open: { name: string; attributes: Attributes; text: string }[] = [];
  const parser = new Parser(
    {
      onopentag: (name, attributes) => open.push({ name: name.replace(/^\w+:/, ''), attributes, text: '' }),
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
  for (let at = 0; at < xml.length; at += CHARACTERS_PER_STEP) {
    parser.write(xml.slice(at, at + CHARACTERS_PER_STEP));
    await breathe();
  }
  parser.end();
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
      if (value !== '' || isUncalculated)
        row.cells[column] = shown(value, attributes, workbook) || (isUncalculated ? '=' : '');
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
async function squared(rows: TableRow[]): Promise<Omit<Sheet, 'name'>> {
  if (rows.length === 0) return { rows, indent: 0 };
  const used = new Set((await mapGently(rows, (row) => Object.keys(row.cells).map(Number))).flat());
  const indent = Math.min(...used);
  const length = Math.max(...used) - indent + 1;
  if (length * rows.length > MAX_CELLS) {
    throw new InputError(
      `A sheet spans ${length * rows.length} cells, and the limit is ${MAX_CELLS}. Split it.`,
    );
  }
  const square = (row: TableRow): TableRow => ({
    ...row,
    cells: Array.from({ length }, (_, at) => row.cells[indent + at] ?? ''),
  });
  return { rows: await mapGently(rows, square), indent };
}
