/** The `#` line that marks a file whose cells were guarded. Anki ignores keys that it does not know. */
export const GUARD_DIRECTIVE = 'formula guard';

// Apostrophes that are already there get one more, so that taking one off always gives the cell back.
const RUNS_AS_FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** A spreadsheet shows a cell that starts with an apostrophe as text. */
export function guardCell(cell: string): string {
  return RUNS_AS_FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unguardCell(cell: string): string {
  return cell.startsWith("'") && RUNS_AS_FORMULA.test(cell) ? cell.slice(1) : cell;
}
