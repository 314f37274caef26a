import { range } from 'es-toolkit';
import type { History } from '../../src/features/views/progress-protocol';
import { dailyCounts } from '../charts/periods';
import { dateAfter } from '../charts/words';

export const LEVELS = 4;

export interface Day {
  date: string;
  count: number;
  /** From 0, for no review, to `LEVELS`. */
  level: number;
}

/** The days of this month so far, and of the eleven before. */
export function yearOf({ days, end }: Pick<History, 'days' | 'end'>): Day[] {
  const today = new Date(end);
  const first = new Date(Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - 11, 1));
  const start = first.toISOString().slice(0, 10);
  const counts = dailyCounts(days, start, end);
  // By rank, so that one very long day does not make all the others pale.
  const sorted = counts.filter(Boolean).sort((a, b) => a - b);
  const levelOf = (count: number): number =>
    Math.ceil((LEVELS * (sorted.lastIndexOf(count) + 1)) / (sorted.length || 1));
  return counts.map((count, at) => ({ date: dateAfter(start, at), count, level: levelOf(count) }));
}

/** The days of the week, in the order of the columns. Sunday is 0. */
export const weekFrom = (firstDay: number): number[] => range(7).map((at) => (firstDay + at) % 7);
