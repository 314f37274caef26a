import { quote } from '../../wording';
import { headingOf } from './markdown-lines';
import type { Problem, Table } from './types';

const RULER = /^\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?$/;

/** Whether the text is one Markdown table, as assistants write word lists, with at most a heading above it. */
export function isPipeTable(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim());
  const table = headingOf(lines[0] ?? '') && !lines[0]?.includes('?') ? lines.slice(1) : lines;
  return RULER.test(table[1]?.trim() ?? '') && table.every((line) => line.includes('|'));
}

export function readPipeTable(text: string): { tables: Table[]; notices: Problem[] } {
  const lines = text
    .split('\n')
    .map((content, index) => ({ line: index + 1, content }))
    .filter(({ content }) => content.trim());
  const rulerAt = lines.findIndex(({ content }, at) => at > 0 && RULER.test(content.trim()));
  const rows = lines
    .slice(rulerAt - 1)
    .filter(({ content }) => !RULER.test(content.trim()))
    .map(({ line, content }) => ({ line, cells: cellsOf(content) }));
  return {
    tables: [{ rows, hasHeader: true, directives: new Map() }],
    notices: lines
      .slice(0, rulerAt - 1)
      .map(({ line, content }) => ({ line, reason: `Left out as a title: ${quote(content)}.` })),
  };
}

function cellsOf(line: string): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));
}
