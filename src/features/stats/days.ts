import { type AnswerCount, type Collection, dayOf, type Deck } from '../../collection';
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

interface Past {
  today: number;
  /** Today does not break it while there is still time. */
  streak: number;
  answers: AnswerCount[];
  remark?: string;
}

/** The answers of the last so many days, and the streak however long it is. */
export async function recentPast(
  collection: Collection,
  scope: { decks?: Deck[]; allDecks: Deck[] },
  days: number,
): Promise<Past> {
  // Anki's today may be the calendar's yesterday. A streak that reaches the first day read may be longer.
  for (let back = days + 1; ; back *= 4) {
    const firstDay = dayOf(Date.now(), 0) - back;
    const { counts, today, incompleteDays } = await collection.call('answerCounts', { ...scope, firstDay });
    const studied = new Set(counts.map(({ day }) => day));
    const last = studied.has(today) ? today : today - 1;
    const seen = streakUntil(last, studied);
    const streak = last - seen < firstDay ? await collection.streakUntil?.(last, scope.decks) : seen;
    if (streak === undefined) continue;

    const isShown = (day: number): boolean => day > today - days && day <= today;
    const answers = counts.filter(({ day }) => isShown(day));
    return { today, streak, answers, remark: incompleteRemark(incompleteDays.filter(isShown).length) };
  }
}
