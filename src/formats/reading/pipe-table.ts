import { HEADING } from './markdown-lines';
import type { Table } from './types';

const RULER = /^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?\s*)?$/;

/** Whether the text is one Markdown table, as assistants write word lists, with at most a heading above it. */
export function isPipeTable(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim());
  const table = HEADING.test(lines[0] ?? '') && !lines[0]?.includes('?') ? lines.slice(1) : lines;
  return RULER.test(table[1] ?? '') && table.every((line) => line.includes('|'));
}

export function readPipeTable(text: string): Table {
  const [header, , ...rows] = text
    .split('\n')
    .flatMap((line, index) => (line.includes('|') ? [{ line: index + 1, cells: cellsOf(line) }] : []));
  return { rows, columnNames: header?.cells, directives: new Map() };
}

function cellsOf(line: string): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));
}
