import { mapValues, sum, sumBy } from 'es-toolkit';
import type { Answer, Occasion } from './workload';

/** For Again, Hard, Good and Easy: how likely each is, and how long it takes. */
export interface Habit {
  chances: number[];
  seconds: number[];
}
export type Habits = Record<Occasion, Habit>;

/** Close to what Anki's simulator assumes of someone with no history. FSRS says how often a review fails. */
const TYPICAL: Habits = {
  first: { chances: [0.24, 0.09, 0.5, 0.17], seconds: [20, 19, 14, 11] },
  learning: { chances: [0.14, 0.11, 0.7, 0.05], seconds: [20, 19, 14, 11] },
  review: { chances: [0, 0.22, 0.63, 0.15], seconds: [19, 18, 12, 9] },
  relearning: { chances: [0.17, 0.15, 0.63, 0.05], seconds: [16, 15, 12, 8] },
};

/** The typical values weigh as much as this many of the user's own answers. */
const TYPICAL_WEIGHT = 20;

/** How many of the latest answers are looked at. */
export const RECENT_ANSWERS = 5000;
/** With fewer, a forecast rests more on the typical values than it should. */
export const ENOUGH_ANSWERS = 100;

export function habitsFrom(answers: Answer[]): Habits {
  const timed = answers.filter(({ seconds }) => seconds > 0);
  // Someone who is quick at Good is likely to be quick at the buttons that they seldom press.
  const typicalSeconds = sumBy(timed, ({ occasion, grade }) => TYPICAL[occasion].seconds[grade - 1] ?? 0);
  const pace = blend(
    sumBy(timed, ({ seconds }) => seconds),
    typicalSeconds,
    1,
    TYPICAL_WEIGHT * 12,
  );

  return mapValues(TYPICAL, (typical, occasion) => {
    const given = answers.filter((answer) => answer.occasion === occasion);
    const byGrade = [1, 2, 3, 4].map((grade) => given.filter((answer) => answer.grade === grade));
    const counts = byGrade.map(({ length }, i) => (typical.chances[i] === 0 ? 0 : length));
    return {
      chances: typical.chances.map((chance, i) => blend(counts[i] ?? 0, sum(counts), chance)),
      seconds: typical.seconds.map((usual, i) => {
        const times = (byGrade[i] ?? []).map(({ seconds }) => seconds).filter(Boolean);
        return blend(sum(times), times.length, usual * pace);
      }),
    };
  });
}

function blend(total: number, count: number, typical: number, weight = TYPICAL_WEIGHT): number {
  return (total + typical * weight) / (count + weight);
}
