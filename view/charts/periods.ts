import { sum } from 'es-toolkit';
import type { Period } from '../../src/features/planning/results';
import type { History } from '../../src/features/views/progress-protocol';
import { dateAfter, daysBetween } from './words';

// Over a long time, a bar is the daily mean of whole weeks. Days that are left over join the week beside
// them: in a bar of its own, one day would tower over the means, or fall far below them.

const MOST_BARS = 92;

/** The reviews of each day from `start` to `end`. */
export function dailyCounts(days: History['days'], start: string, end: string): number[] {
  const counts = new Map(days.map(({ date, count }) => [date, count]));
  return Array.from(
    { length: daysBetween(start, end) + 1 },
    (_, at) => counts.get(dateAfter(start, at)) ?? 0,
  );
}

/** Single days if they are few enough. The last week ends with the last day. */
export function meansOf(counts: number[], start: string): { from: string; value: number }[] {
  const size = counts.length <= MOST_BARS ? 1 : 7 * Math.ceil(counts.length / MOST_BARS / 7);
  const leftOver = counts.length % size;
  return Array.from({ length: Math.floor(counts.length / size) }, (_, at) => {
    const first = at === 0 ? 0 : leftOver + at * size;
    const some = counts.slice(first, leftOver + (at + 1) * size);
    return { from: dateAfter(start, first), value: sum(some) / some.length };
  });
}

/** The periods of a forecast of so many days, none of them shorter than the first. */
export function wholePeriods(periods: Period[], days: number): Period[] {
  const [before, last] = periods.slice(-2);
  if (!before || !last) return periods;
  const size = daysBetween(before.from, last.from);
  const leftOver = days % size;
  if (leftOver === 0) return periods;
  const mean = (key: 'reviews' | 'minutes'): number =>
    Math.round((before[key] * size + last[key] * leftOver) / (size + leftOver));
  return [...periods.slice(0, -2), { from: before.from, reviews: mean('reviews'), minutes: mean('minutes') }];
}
