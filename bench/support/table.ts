import { availableParallelism, cpus } from 'node:os';

export function milliseconds(value: number): string {
  return `${value.toFixed(value < 100 ? 1 : 0)} ms`;
}

/** Prints a Markdown table under a title that names the machine. */
export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((name, column) =>
    Math.max(name.length, ...rows.map((row) => row[column]!.length)),
  );
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, i) => cell.padEnd(widths[i]!)).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));

  console.log(
    `\n${title} (Node ${process.versions.node}, ${availableParallelism()} x ${cpus()[0]?.model})\n`,
  );
  console.log([header, rule, ...rows].map(line).join('\n'));
}
