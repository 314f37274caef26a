import { z } from 'zod';
import type { Review } from '../../anki/actions/reviews';

const MATURE_DAYS = 21;
const DAY_SECONDS = 86_400;
const LOG_TYPE = { review: 1, filtered: 3 };

const n = z.number();
const passRate = z.object({ rate: n.nullable(), passed: n, failed: n });

export const retention = z.object({
  overall: n,
  by_rating: z.object({ again: n, hard: n, good: n, easy: n }),
});
export const trueRetention = passRate.extend({ young: passRate, mature: passRate });

/** Over every answer, learning steps included. */
export function retentionOf(answers: Review[]): z.output<typeof retention> {
  const rated = (rating: number): number => answers.filter(({ ease }) => ease === rating).length;
  return {
    overall: passRateOf(answers).rate ?? 0,
    by_rating: { again: rated(1), hard: rated(2), good: rated(3), easy: rated(4) },
  };
}

/** As Anki's statistics screen has it: only cards that had waited a day or more, and no previews. */
export function trueRetentionOf(answers: Review[]): z.output<typeof trueRetention> {
  const tests = answers
    .filter(({ type, factor }) => type !== LOG_TYPE.filtered || factor !== 0)
    // A negative interval is in seconds.
    .filter(({ type, lastIvl }) => type === LOG_TYPE.review || lastIvl >= 1 || lastIvl <= -DAY_SECONDS);
  return {
    ...passRateOf(tests),
    young: passRateOf(tests.filter(({ lastIvl }) => lastIvl < MATURE_DAYS)),
    mature: passRateOf(tests.filter(({ lastIvl }) => lastIvl >= MATURE_DAYS)),
  };
}

function passRateOf(answers: Review[]): z.output<typeof passRate> {
  const passed = answers.filter(({ ease }) => ease > 1).length;
  return {
    rate: answers.length > 0 ? passed / answers.length : null,
    passed,
    failed: answers.length - passed,
  };
}
