import { z } from 'zod';

export const numbers = z.array(z.number());
export const strings = z.array(z.string());

/** A reply that says nothing dependable. */
export const ignored = z.unknown().transform((): void => undefined);

export type Cards = { cards: number[] };

export const deck = z.object({ id: z.number(), name: z.string() });

export const fields = z.record(z.string(), z.object({ value: z.string(), order: z.number() }));

/** Anki answers `{}` in the place of an unknown id. */
export const orMissing = <T>(schema: z.ZodType<T>): z.ZodType<(T | undefined)[]> =>
  z.array(z.union([schema, z.strictObject({}).transform(() => undefined)]));

/** Anki wraps the values in translated text in invisible direction marks. */
export const withoutMarks = (text: string): string => text.replace(/[\u2068\u2069]/g, '');

export const labels = z.array(z.string().transform(withoutMarks));
