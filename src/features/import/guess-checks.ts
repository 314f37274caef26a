import { uniqBy } from 'es-toolkit';
import { roleOf } from '../../formats/lists/labels';
import { type Problem, problemAt, type TableRow } from '../../formats/lists/types';
import { quote, quoteAll } from '../../toolkit';
import type { Draft } from './drafts';

const ROWS_JUDGED = 20_000;

interface Guess {
  /** The column that was taken for the front, and its name in the header. */
  at: number;
  name: string;
  /** Whether there are more columns than fields, so that another could be the front. */
  hasSurplus: boolean;
}

/** Why a column that became the front only by standing first cannot be the front, if it cannot. */
export function whyNoFront(table: TableRow[], { at, name, hasSurplus }: Guess): string | undefined {
  const rows = uniqBy(table.slice(0, ROWS_JUDGED), ({ cells }) => cells.join('\t'));
  const fronts = rows.map(({ cells }) => cells[at]?.trim() ?? '').filter(Boolean);
  const distinct = [...new Set(fronts)];
  if (fronts.length === 0) return undefined;

  // A word may come twice or three times, with a meaning each.
  const isRepeated = hasSurplus
    ? distinct.length <= fronts.length / 2
    : distinct.length <= fronts.length / 4 || (distinct.length === 1 && fronts.length > 2);
  const areLanguages = fronts.length > 1 && fronts.every((front) => roleOf(front) === 'other');
  if (isRepeated || (hasSurplus && areLanguages))
    return `Every front would be ${distinct.length > 1 ? 'one of ' : ''}${quoteAll(distinct)}`;
  if (hasSurplus && roleOf(name) === 'group') return `Every front would be the ${quote(name)} of its row`;
  if (hasSurplus && isCounting(fronts)) return 'Every front would be a running number';
  return undefined;
}

/** As row numbers and lessons do, and years do not. */
function isCounting(fronts: string[]): boolean {
  const numbers = fronts.map((front) => (/^\d+\.?$/.test(front) ? Number(front) : NaN));
  const steps = numbers.slice(1).map((number, at) => number - (numbers[at] ?? NaN));
  const small = steps.filter((step) => step === 0 || step === 1);
  return steps.length > 0 && !numbers.includes(NaN) && small.length >= steps.length * 0.8;
}

/** The two columns that are likeliest to hold the words: the first whose cells vary most, and are not numbers. */
export function likelySides(rows: TableRow[], columns: number[]): number[] {
  const variety = (at: number): number =>
    new Set(
      rows
        .slice(0, ROWS_JUDGED)
        .map(({ cells }) => cells[at] ?? '')
        .filter((cell) => /\p{L}/u.test(cell)),
    ).size;
  const most = Math.max(...columns.map(variety));
  const varied = columns.filter((at) => variety(at) > most / 2);
  return (varied.length > 1 ? varied : columns).toSorted((a, b) => a - b).slice(0, 2);
}

/** A note may lack its back. If all do, a column is missing, and if the first does, it may be a title. */
export function blankBackNotice(drafts: Draft[], mayHaveTitle: boolean): Problem[] {
  const lacksBack = ({ noteType, fields }: Draft): boolean =>
    !noteType.isCloze && fields.length > 1 && !fields.slice(1).some(Boolean);
  const [first] = drafts;
  if (!first || !lacksBack(first)) return [];
  if (drafts.every(lacksBack)) return [problemAt(first, 'No note has a back. Check separator and columns.')];
  const reason = `${quote(first.fields[0])} was read as a note with no back. If it is a title, take it out.`;
  return mayHaveTitle ? [problemAt(first, reason)] : [];
}
