import { HALVES, judgePoints } from '../../../bench/match-points';

it.each(HALVES)(
  'finds 85%% of the %s points, and calls under 10%% of the absent ones present',
  async (half) => {
    const verdicts = await judgePoints(half);
    expect(verdicts.filter(({ isFound }) => isFound).length / verdicts.length).toBeGreaterThanOrEqual(0.85);
    expect(verdicts.filter(({ isInvented }) => isInvented).length / verdicts.length).toBeLessThan(0.1);
  },
);
