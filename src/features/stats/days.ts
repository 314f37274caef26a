import type { AnswerCount } from '../../anki';
import { count } from '../../toolkit';

/** The answers of each day that has any, the earliest first. */
export function countsByDay(answers: AnswerCount[]): Map<number, number> {
  const totals = new Map<number, number>();
  for (const { day, count } of answers.toSorted((a, b) => a.day - b.day))
    totals.set(day, (totals.get(day) ?? 0) + count);
  return totals;
}

export function streakUntil(today: number, studied: Set<number>): number {
  let days = 0;
  while (studied.has(today - days)) days++;
  return days;
}

export function incompleteRemark(days: number): string | undefined {
  if (days === 0) return undefined;
  return `Cards deleted since have history on ${count(days, 'day')} of this period. AnkiConnect cannot read it, so Anki's own figures may be higher.`;
}
