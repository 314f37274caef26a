import { clamp, groupBy, meanBy, sumBy } from 'es-toolkit';
import type { FSRSState } from 'ts-fsrs';
import { Algorithm } from '../scheduler';
import type { History } from './histories';

/** Lower is better in both. */
export interface Score {
  logLoss: number;
  /** Between predicted and real recall, over bins of like reviews. */
  rmse: number;
}

/** How well the store's scheduler would have predicted these reviews. Without weights it has the defaults. */
export function score(histories: History[], weights: number[] | undefined): Score {
  const algorithm = new Algorithm({ w: weights });
  const outcomes: { predicted: number; recalled: number; bin: string }[] = [];
  for (const history of histories) {
    let memory: FSRSState | null = null;
    let [seen, lapses] = [0, 0];
    for (const { rating, days } of history) {
      if (memory && days > 0) {
        const predicted = clamp(algorithm.forgetting_curve(days, memory.stability), 0.0001, 0.9999);
        outcomes.push({ predicted, recalled: rating > 1 ? 1 : 0, bin: binOf(days, ++seen, lapses) });
        if (rating === 1) lapses++;
      }
      memory = algorithm.next_state(memory, days, rating);
    }
  }
  const bins = Object.values(groupBy(outcomes, ({ bin }) => bin));
  const squares = sumBy(
    bins,
    (bin) => bin.length * meanBy(bin, (each) => each.predicted - each.recalled) ** 2,
  );
  return {
    logLoss: meanBy(outcomes, ({ predicted, recalled }) => -Math.log(recalled ? predicted : 1 - predicted)),
    rmse: Math.sqrt(squares / outcomes.length),
  };
}

/** Each count falls in a range that is so many times wider than the one before, as in FSRS's own measure. */
function binOf(days: number, seen: number, lapses: number): string {
  const range = (count: number, growth: number): number => Math.floor(Math.log(count) / Math.log(growth));
  return [range(days, 3.62), range(seen + 1, 1.89), range(lapses, 1.73)].join();
}
