import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import type { AnswerCount } from '../../collection';

const n = z.number();
const passRate = z.object({ rate: n.nullable(), passed: n, failed: n });

export const retention = z.object({
  overall: n,
  by_rating: z.object({ again: n, hard: n, good: n, easy: n }),
});
export const trueRetention = passRate.extend({ young: passRate, mature: passRate });

export const totalOf = (answers: { count: number }[]): number => sumBy(answers, ({ count }) => count);

/** Over every answer, learning steps included. */
export function retentionOf(answers: AnswerCount[]): z.output<typeof retention> {
  const rated = (rating: number): number => totalOf(answers.filter(({ ease }) => ease === rating));
  return {
    overall: passRateOf(answers).rate ?? 0,
    by_rating: { again: rated(1), hard: rated(2), good: rated(3), easy: rated(4) },
  };
}

/** As Anki's statistics screen has it: only cards that had waited a day or more, and no previews. */
export function trueRetentionOf(answers: AnswerCount[]): z.output<typeof trueRetention> {
  const among = (...wanted: AnswerCount['maturity'][]): z.output<typeof passRate> =>
    passRateOf(answers.filter(({ maturity }) => wanted.includes(maturity)));
  return { ...among('young', 'mature'), young: among('young'), mature: among('mature') };
}

function passRateOf(answers: AnswerCount[]): z.output<typeof passRate> {
  const [all, passed] = [totalOf(answers), totalOf(answers.filter(({ ease }) => ease > 1))];
  return { rate: all > 0 ? passed / all : null, passed, failed: all - passed };
}
