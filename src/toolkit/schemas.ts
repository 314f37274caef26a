import { z } from 'zod';

// Arguments and result keys that many tools share.

export const id = z.int().positive();

export const ids = (max: number): z.ZodArray<typeof id> => z.array(id).min(1).max(max);

export const nonBlank = z.string().trim().min(1, 'it must not be blank');

export const offset = z.int().nonnegative().optional();

/** True unless the tool says otherwise. */
export const success = z.boolean().default(true);

/** Given only when it tells the caller something that the data does not. */
export const prose = z.string().optional();
