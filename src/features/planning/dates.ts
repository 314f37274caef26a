import { z } from 'zod';
import { dateOfDay, dayOfDate } from '../../collection';
import { InputError } from '../../errors';

export const date = z
  .string()
  .refine((text) => z.iso.date().safeParse(text).success, 'it must be a date such as 2026-01-31');

/** Refused with both ends of the range, which costs the tool list nothing. */
export const within = (number: z.ZodNumber, low: number, high: number): z.ZodNumber =>
  number.refine((value) => value >= low && value <= high, `it must be from ${low} to ${high}`);

/** The days from today until the date in the argument `name`. */
export function daysUntil(name: string, given: string, today: number, most: number): number {
  const days = dayOfDate(given) - today;
  if (days < 0) throw new InputError(`${name} ${given} is in the past. Today is ${dateOfDay(today)}.`);
  if (days > most)
    throw new InputError(`${name} ${given} is too far off. The limit is ${most} days from today.`);
  return days;
}
