import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { compact } from 'es-toolkit';
import { z } from 'zod';

// How the text of a flag or variable becomes a value. Each message completes "<NAME> must be ...".

export const text = z.string();

export const toggle = z.stringbool({ error: 'true or false' });

export const wholeNumber = (min: number, max: number): z.ZodType<number, string> =>
  text
    .transform(Number)
    .refine((n) => Number.isInteger(n) && n >= min && n <= max, `a whole number from ${min} to ${max}`);

export const fraction = (min: number, max: number): z.ZodType<number, string> =>
  text.transform(Number).refine((n) => n >= min && n <= max, `a number from ${min} to ${max}`);

export const oneOf = <const T extends string>(words: readonly T[]): z.ZodType<T, string> =>
  text.toLowerCase().pipe(z.enum(words, `one of ${words.join(', ')}`));

export const url = (...schemes: string[]): z.ZodType<string, string> =>
  text.refine(
    (value) => schemes.some((scheme) => URL.parse(value)?.protocol === `${scheme}:`),
    `a URL starting with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
  );

export const listOf = <T>(item: z.ZodType<T, string>): z.ZodType<T[], string> =>
  text.transform((value) => value.split(/[\s,]+/).filter(Boolean)).pipe(z.array(item));

export const path = text.transform(absolutePath);

/** Separated as in `PATH`. */
export const paths = text.transform((value) =>
  compact(value.split(delimiter).map((each) => each.trim())).map(absolutePath),
);

/** Clients start us without a shell, so nothing else expands `~`. */
export function absolutePath(value: string): string {
  return resolve(/^~([/\\]|$)/.test(value) ? join(homedir(), value.slice(1)) : value);
}
