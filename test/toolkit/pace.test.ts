import { Pace } from '../../src/toolkit';

afterEach(() => jest.restoreAllMocks());

it.each([
  [0, 20],
  [8, 12],
  [25, 10],
])('after %i seconds of planning, takes %i steps of a second', async (planning, steps) => {
  let now = 0;
  jest.spyOn(Date, 'now').mockImplementation(() => now);
  const pace = new Pace(() => {}, new AbortController().signal);
  now += planning * 1000;
  const remaining = await pace.inSteps(Array.from({ length: 100 }), 1, async () => void (now += 1000));
  expect(remaining).toBe(100 - steps);
});
