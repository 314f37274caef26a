import { extname } from 'node:path';
import { InputError } from '../../errors';
import { quoteAll } from '../../wording';
import { decode } from './encoding';
import { checkSize } from './list-limits';
import { readMarkdown } from './markdown-file';
import { looksLikeMarkdown } from './markdown-style';
import { isPipeTable, readPipeTable } from './pipe-table';
import { chooseSheets } from './sheets';
import { hasDirectives, readTextTable } from './text-table';
import type { MarkdownFile, Problem, Reading, Steering, Table } from './types';
import { readWorkbook, type WorkbookParts } from './workbook';

export type ListContent = {
  read: Reading;
  notices: Problem[];
  /** Those of a workbook that have anything in them. */
  sheets?: { name: string; rows: number }[];
} & ({ tables: Table[] } | { markdown: MarkdownFile });

// Above the million blank rows that a spreadsheet sometimes saves.
const MAX_LINES = 2_000_000;
// What a chat or a README puts around a file.
const FENCED = /^(\s*)(`{3,})\w*\n([^]*)\n\2\s*$/;

export function readListWorkbook({
  steering,
  ...workbook
}: WorkbookParts & { steering: Steering }): ListContent {
  refuseSteering(steering, ['separator', 'encoding'], 'a workbook');
  return checkSize(chooseSheets(readWorkbook(workbook), workbook.path, steering.sheet));
}

export function readListBytes(file: { path: string; bytes: Uint8Array; steering: Steering }): ListContent {
  const { path, bytes, steering } = file;
  const extension = extname(path).toLowerCase();
  const { text, encoding } = decode(bytes, path, steering.encoding);
  const isMarkdown = extension === '.txt' ? undefined : ['.md', '.markdown'].includes(extension);
  const source = checkSize(readText(text, steering, isMarkdown));
  source.read.encoding = encoding;
  return source;
}

export function readListText({ text, steering }: { text: string; steering: Steering }): ListContent {
  return checkSize(readText(text, steering));
}

function readText(given: string, steering: Steering, isMarkdown?: boolean): ListContent {
  refuseSteering(steering, ['sheet'], 'text');
  const text = withoutFence(withoutNoise(given));
  if (text.split('\n', MAX_LINES + 1).length > MAX_LINES) {
    throw new InputError(`The text has more than ${MAX_LINES} lines, blank ones included. Split it.`);
  }
  if (steering.separator === undefined) {
    if (isPipeTable(text)) return { ...readPipeTable(text), read: { format: 'markdown, table' } };
    const isSaidToBeTable = hasDirectives(text) || steering.columns !== undefined || steering.header;
    if (isMarkdown ?? (!isSaidToBeTable && looksLikeMarkdown(text))) {
      refuseSteering(steering, ['columns', 'header'], 'Markdown, unless separator makes a table of it');
      const markdown = readMarkdown(text);
      return { markdown, read: { format: `markdown, ${markdown.style}` }, notices: markdown.notices };
    }
  }
  const { separator, table, notices } = readTextTable(
    isMarkdown ? text.replace(/^[ \t]*[-*+] /gm, '') : text,
    steering.separator,
  );
  return { tables: [table], read: { format: 'csv', separator }, notices };
}

/** An argument that would have no effect is refused, so that nobody relies on it. */
function refuseSteering(steering: Steering, names: (keyof Steering)[], what: string): void {
  const given = names.filter((name) => steering[name]);
  if (given.length > 0) throw new InputError(`Leave out ${quoteAll(given)}, which cannot apply to ${what}.`);
}

/** Unix line ends, and none of what fixed-width exports leave behind. */
function withoutNoise(text: string): string {
  return text.replace(/\r{1,3}\n|\r/g, '\n').replace(/^\ufeff|[\0\cZ]/g, '');
}

function withoutFence(text: string): string {
  const [, above = '', fence, inner = ''] = FENCED.exec(text) ?? [];
  // Otherwise the text only starts and ends with code.
  const isAround = fence && !inner.includes(`\n${fence}\n`);
  return isAround ? `${above}\n${inner}` : text;
}
