import { intervalLabel } from '../../../src/collection/store/interval-label';

const DAY = 86_400;

test.each([
  [30, '<1m'],
  [330, '<6m'],
  [1200, '20m'],
  [7200, '2h'],
  [DAY, '1d'],
  [30 * DAY, '30d'],
  [46 * DAY, '1.5mo'],
  [365 * DAY, '1y'],
])('%i seconds read %s', (seconds, label) => expect(intervalLabel(seconds)).toBe(label));
