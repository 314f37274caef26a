import { meansOf, wholePeriods } from '../../view/charts/periods';
import { yearOf } from '../../view/progress/year';

test('a few days have a bar each', () => {
  expect(meansOf([3, 0], '2024-02-29')).toEqual([
    { from: '2024-02-29', value: 3 },
    { from: '2024-03-01', value: 0 },
  ]);
});

test('a year is 52 weeks that end today, and its odd day joins the first', () => {
  const means = meansOf([80, ...Array<number>(363).fill(0), 70], '2023-01-01');
  expect(means).toHaveLength(52);
  expect([means[0], means[1], means[51]]).toEqual([
    { from: '2023-01-01', value: 10 },
    { from: '2023-01-09', value: 0 },
    { from: '2023-12-25', value: 10 },
  ]);
});

test("a forecast's odd day joins its last week", () => {
  const weeks = [
    { from: '2024-01-01', reviews: 8, minutes: 0 },
    { from: '2024-01-08', reviews: 16, minutes: 8 },
  ];
  expect(wholePeriods(weeks, 8)).toEqual([{ from: '2024-01-01', reviews: 9, minutes: 1 }]);
  expect(wholePeriods(weeks, 14)).toEqual(weeks);
});

test('the calendar has twelve months, and shades its days by rank', () => {
  const days = [1, 2, 3, 900].map((count, at) => ({ date: `2024-12-0${at + 1}`, count }));
  const year = yearOf({ days: [{ date: '2023-12-31', count: 5 }, ...days], end: '2024-12-31' });
  expect([year.length, year[0]]).toEqual([366, { date: '2024-01-01', count: 0, level: 0 }]);
  expect(year.filter(({ count }) => count > 0).map(({ level }) => level)).toEqual([1, 2, 3, 4]);
});
