import { InputError } from '../../errors';
import { daysUntil } from './dates';

export const LONGEST_PLAN = 365;

/** Days are counted from today, which is 0. */
export type Goal =
  | { name: 'spread'; days: number }
  | { name: 'break'; from: number; to: number }
  | { name: 'exam'; day: number };

interface Arguments {
  goal: Goal['name'];
  days?: number;
  from?: string;
  to?: string;
  date?: string;
}

const TAKES = { spread: ['days'], break: ['from', 'to'], exam: ['date'] } as const;

export function goalOf(input: Arguments, today: number): Goal {
  const wanted: readonly string[] = TAKES[input.goal];
  for (const name of Object.values(TAKES).flat()) {
    if (wanted.includes(name) === (input[name] !== undefined)) continue;
    const fault = input[name] === undefined ? `${name} is missing` : `${name} is for another goal`;
    throw new InputError(
      `The goal "${input.goal}" takes ${wanted.join(' and ')}, and ${fault}. Nothing changed.`,
    );
  }

  const { days = 0, from = '', to = '', date = '' } = input;
  const until = (name: string, given: string): number => daysUntil(name, given, today, LONGEST_PLAN);
  if (input.goal === 'spread') return { name: 'spread', days };
  if (input.goal === 'exam') return { name: 'exam', day: until('date', date) };
  if (to < from)
    throw new InputError(`The break ends (to ${to}) before it starts (from ${from}). Swap them.`);
  return { name: 'break', from: until('from', from), to: until('to', to) };
}
