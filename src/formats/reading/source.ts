import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { InputError } from '../../errors';
import { quote, quoteAll } from '../../wording';
import { filledCells } from './delimited';
import { decode } from './encoding';
import { looksLikeMarkdown, readMarkdown } from './markdown-file';
import { isPipeTable, readPipeTable } from './pipe-table';
import { hasDirectives, readTextTable } from './text-table';
import type { MarkdownFile, Problem, Reading, Table } from './types';
import { readWorkbook, type Sheet } from './workbook';

export type Source = { read: Reading; notices: Problem[] } & ({ table: Table } | { markdown: MarkdownFile });

// Above the million blank rows that a spreadsheet sometimes saves.
const MAX_LINES = 2_000_000;
// What a chat or a README puts around a file.
const FENCED = /^\s*(`{3,})\w*\n([^]*)\n\1\s*$/;

/** `givenEncoding` is for text files. Without it, their encoding is detected. */
export async function readListFile(path: string, givenEncoding?: string): Promise<Source> {
  const extension = extname(path).toLowerCase();
  if (extension === '.xlsx') return fromSheets(await readWorkbook(path), path);

  const { text, encoding } = await decode(await readFile(path), path, givenEncoding);
  const isMarkdown = extension === '.txt' ? undefined : ['.md', '.markdown'].includes(extension);
  const source = await readListText(text, isMarkdown);
  source.read.encoding = encoding;
  if (!givenEncoding && !encoding.startsWith('utf-')) source.notices.push(encodingNotice(text, encoding));
  return source;
}

export async function readListText(given: string, isMarkdown?: boolean): Promise<Source> {
  const text = withoutNoise(given).replace(FENCED, '\n$2');
  if (text.split('\n', MAX_LINES + 1).length > MAX_LINES) {
    throw new InputError(`The text has more than ${MAX_LINES} lines, blank ones included. Split it.`);
  }
  if (isPipeTable(text))
    return { table: readPipeTable(text), read: { format: 'markdown, table' }, notices: [] };
  if (isMarkdown ?? (!hasDirectives(text) && looksLikeMarkdown(text))) {
    const markdown = readMarkdown(text);
    return { markdown, read: { format: `markdown, ${markdown.style}` }, notices: markdown.notices };
  }
  const { separator, ...table } = await readTextTable(text);
  return { table, read: { format: 'csv', separator }, notices: [] };
}

/** Unix line ends, and none of what fixed-width exports leave behind. */
function withoutNoise(text: string): string {
  return text.replace(/\r*\n|\r/g, '\n').replace(/^\ufeff|[\0\cZ]/g, '');
}

function fromSheets(sheets: Sheet[], path: string): Source {
  // A cover sheet has no table.
  const isTable = ({ rows }: Sheet): boolean => rows.filter((row) => filledCells(row).length > 1).length > 1;
  const sheet = sheets.find(isTable) ?? sheets[0];
  if (!sheet) throw new InputError(`${path} has no visible sheet with anything in it.`);
  const others = sheets.filter((other) => other !== sheet).map(({ name }) => name);
  const reason = `Only the sheet ${quote(sheet.name)} was read. To import ${quoteAll(others)}, save each as a file of its own.`;
  return {
    table: { rows: sheet.rows, directives: new Map() },
    read: { format: 'xlsx', sheet: sheet.name },
    notices: others.length > 0 ? [{ line: 1, reason }] : [],
  };
}

function encodingNotice(text: string, encoding: string): Problem {
  const lines = text.split(/\r\n?|\n/);
  const at = lines.findIndex((line) => /\P{ASCII}/u.test(line));
  return {
    line: at + 1,
    reason: `The file is not UTF-8, so its encoding is a guess: ${encoding}. If ${quote(lines[at])} looks wrong, undo the import and give the right encoding.`,
  };
}
