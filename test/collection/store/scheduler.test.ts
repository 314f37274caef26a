import { type Grade, newSchedule, timestamp, type Schedule } from '../../../src/collection/store/schedule';
import { reschedule } from '../../../src/collection/store/scheduler';

const DAY = 86_400_000;
const start = new Date('2026-01-01T00:00:00Z');
const plain = { retention: 0.9 };
const mature: Schedule = {
  state: 2,
  step: null,
  stability: 100,
  difficulty: 5,
  due: '2026-01-01T00:00:00+00:00',
  last_review: '2025-09-23T00:00:00+00:00',
};
const days = (schedule: Schedule) => (Date.parse(schedule.due) - start.getTime()) / DAY;

test('without fuzz, a card is scheduled exactly as srs-mcp schedules it', () => {
  const sequence = [
    ['hard', 1, 0, 1.2931, 5.112171, '2026-01-01T00:05:30'],
    ['good', 1, 1, 1.3359, 5.102287, '2026-01-01T00:15:30'],
    ['good', 2, null, 1.377162, 5.092413, '2026-01-02T00:15:30'],
    ['good', 2, null, 4.655958, 5.082549, '2026-01-07T00:15:30'],
    ['easy', 2, null, 27.287378, 3.424594, '2026-02-03T00:15:30'],
    ['again', 3, 0, 2.280733, 7.823937, '2026-02-03T00:25:30'],
    ['hard', 3, 0, 1.319458, 8.540657, '2026-02-03T00:40:30'],
    ['good', 2, null, 1.361321, 8.527344, '2026-02-04T00:40:30'],
    ['hard', 2, null, 2.186003, 9.007611, '2026-02-06T00:40:30'],
  ] as const;
  let schedule = newSchedule(timestamp(start));
  for (const [rating, state, step, stability, difficulty, due] of sequence) {
    const last_review = schedule.due;
    schedule = reschedule(
      schedule,
      (['again', 'hard', 'good', 'easy'].indexOf(rating) + 1) as Grade,
      new Date(last_review),
      plain,
    );
    expect(schedule).toEqual({
      state,
      step,
      stability: expect.closeTo(stability, 5),
      difficulty: expect.closeTo(difficulty, 5),
      due: `${due}+00:00`,
      last_review,
    });
  }
});

test('ten minutes across midnight are not a day', () => {
  const stabilityAfter = (last_review: string, now: string) =>
    reschedule({ ...mature, last_review }, 3, new Date(now), plain).stability;
  expect(stabilityAfter('2026-01-01T23:55:00Z', '2026-01-02T00:05:00Z')).toBe(100);
  expect(stabilityAfter('2026-01-01T23:55:00Z', '2026-01-02T23:55:00Z')).toBeGreaterThan(100);
});

test('a last review in the future counts as just now', () => {
  const schedule = reschedule({ ...mature, last_review: '2026-03-01T00:00:00+00:00' }, 3, start, plain);
  expect(days(schedule)).toBe(100);
});

test('no interval is longer than 100 years', () => {
  const schedule = reschedule({ ...mature, stability: 36_000 }, 4, start, { retention: 0.7 });
  expect(days(schedule)).toBe(36_500);
});

test('fuzz spreads cards a little, and keeps Hard, Good and Easy in order', () => {
  const exact = days(reschedule(mature, 3, start, plain));
  const spread = new Set<number>();
  for (let seed = 0; seed < 100; seed++) {
    const options = { ...plain, fuzzSeed: String(seed) };
    const intervals = ([2, 3, 4] as const).map((grade) => days(reschedule(mature, grade, start, options)));
    expect(intervals).toEqual(intervals.toSorted((a, b) => a - b));
    expect(Math.abs(intervals[1]! - exact)).toBeLessThan(exact * 0.07);
    spread.add(intervals[1]!);
  }
  expect(spread.size).toBeGreaterThan(10);
});

test("times are written in Python's form", () => {
  expect(timestamp(start)).toBe('2026-01-01T00:00:00+00:00');
  expect(timestamp(new Date('2026-01-01T09:30:00.120Z'))).toBe('2026-01-01T09:30:00.120000+00:00');
});
