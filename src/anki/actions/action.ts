import type { z } from 'zod';

export interface Action<Params = unknown, Result = unknown> {
  /** A read may be sent again. A write never is. */
  writes: boolean;
  /** `large` may walk the whole collection; `long` is a sync, an import or an export. */
  pace?: 'large' | 'long';
  result: z.ZodType<Result>;
  /** Carries the type alone. */
  params?: Params;
}

/** Names an action's parameter type. */
export const takes = <Params = void>(): Params | undefined => undefined;

type Define = <P, R>(params: P | undefined, result: z.ZodType<R>, pace?: Action['pace']) => Action<P, R>;

export const read: Define = (params, result, pace) => ({ writes: false, params, result, pace });
export const write: Define = (params, result, pace) => ({ writes: true, params, result, pace });
