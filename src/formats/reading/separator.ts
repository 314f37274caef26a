import { InputError } from '../../errors';
import { filledCells, splitRows } from './delimited';
import { roleOf } from './labels';
import { quote } from '../../wording';

const NAMED: Record<string, string> = {
  tab: '\t',
  comma: ',',
  semicolon: ';',
  pipe: '|',
  colon: ':',
  space: ' ',
};
const CANDIDATES = ['\t', ',', ';', '|', ' - ', ' – ', ' — ', ' = ', ': '];
const SAMPLE_CHARACTERS = 30_000;
const CLOSE_SCORE = 0.1;

/** Stands in where the file has one column: no line holds it. */
export const NO_SEPARATOR = '\x1f';

interface Trial {
  separator: string;
  /** The share of rows that it splits. */
  coverage: number;
  /** That, plus the share of rows with the commonest number of cells. */
  score: number;
  givesHeader: boolean;
  /** Whether it reads as part of a sentence or a number, as in "cat, feline" and "3,14". */
  isPunctuation: boolean;
}

export function separatorNamed(value: string): string {
  const separator = NAMED[value.trim().toLowerCase()] ?? value;
  if ([...separator].length === 1 || CANDIDATES.includes(separator)) return separator;
  throw new InputError(
    `"#separator:${value}" names no separator. Use one character, or ${Object.keys(NAMED).join(', ')}.`,
  );
}

export function nameOfSeparator(separator: string): string {
  if (separator === NO_SEPARATOR) return 'none';
  return Object.keys(NAMED).find((name) => NAMED[name] === separator) ?? separator;
}

export function detectSeparator(text: string, firstLine: number): string {
  const whole = text.slice(0, SAMPLE_CHARACTERS);
  const sample = whole.replace(/\{\{c\d+::.*?\}\}/g, '{{gap}}');
  const trials = CANDIDATES.map((separator) => tryOut(sample, separator));
  const isClozeList = sample.split('\n').every((line) => line.includes('{{gap}}') || !line.trim());
  const usable = trials.filter((trial) => trial.coverage > 0 && !(isClozeList && trial.isPunctuation));

  // Nobody types a tab as punctuation.
  const tab = usable.find((trial) => trial.separator === '\t' && trial.coverage >= 0.5);
  const sure = usable.find((trial) => trial.givesHeader) ?? tab;
  if (sure) return sure.separator;

  const best = Math.max(...usable.map((trial) => trial.score));
  const close = usable.filter((trial) => trial.score >= best - CLOSE_SCORE);
  const deliberate = close.filter((trial) => !trial.isPunctuation);
  const [first, second] = deliberate.length > 0 ? deliberate : close;
  if (!first) return NO_SEPARATOR;
  if (!second) return first.separator;

  const lines = whole.split('\n');
  const at = Math.max(
    0,
    lines.findIndex((line) => line.includes(first.separator) && line.includes(second.separator)),
  );
  const [one, other] = [first, second].map((trial) => nameOfSeparator(trial.separator));
  throw new InputError(
    `The columns could be separated by "${one}" or by "${other}", as in line ${firstLine + at}: ${quote(lines[at] ?? '')}. ` +
      `Nothing was imported. Put "#separator:${one}" or "#separator:${other}" on the first line.`,
  );
}

function tryOut(sample: string, separator: string): Trial {
  const rows = sample.includes(separator) ? [...splitRows(sample, separator)] : [];
  const filled = rows.filter((row) => filledCells(row).length > 0);
  const split = filled.filter((row) => row.cells.length > 1);
  const widths = new Map<number, number>();
  for (const { cells } of split) widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1);
  const share = (count: number): number => count / Math.max(1, filled.length);

  const [, ...tails] = sample.replace(/(?<=\d),(?=\d)/g, ', ').split(separator);
  const labels = split[0] ? filledCells(split[0]) : [];
  return {
    separator,
    coverage: share(split.length),
    score: share(split.length) + share(Math.max(0, ...widths.values())),
    givesHeader: labels.length > 1 && labels.every(roleOf) && share(split.length) >= 0.5,
    isPunctuation:
      separator.length > 1 || (separator !== '\t' && tails.every((tail) => tail.startsWith(' '))),
  };
}
