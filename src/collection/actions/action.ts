import type { z } from 'zod';

export interface Action<Params = unknown, Result = unknown> {
  /** A read may be sent again. A write never is. */
  writes: boolean;
  /** Whether such a write leaves all that exists as it is, so that it need not wait for a check. */
  onlyAdds?(params: Params): boolean;
  /** `large` may walk the whole collection; `long` is a sync, an import or an export. */
  pace?: 'large' | 'long';
  result: z.ZodType<Result>;
  /** The part of the parameters that is sent, where the rest is only for a fallback. */
  sent?(params: Params): object;
  /** Carries the type alone. */
  params?: Params;
}

/** Names an action's parameter type. */
export const takes = <Params = void>(): Params | undefined => undefined;

type Define = <P, R>(
  params: P | undefined,
  result: z.ZodType<R>,
  options?: Pick<Action<P>, 'pace' | 'sent' | 'onlyAdds'>,
) => Action<P, R>;

export const read: Define = (params, result, options) => ({ writes: false, params, result, ...options });
export const write: Define = (params, result, options) => ({ writes: true, params, result, ...options });

export const ADDS = { onlyAdds: () => true } as const;
export const LARGE = { pace: 'large' } as const;
export const LONG = { pace: 'long' } as const;

/** What the queue of requests needs to know of an action. */
export type Sending = Pick<Action, 'writes' | 'onlyAdds' | 'pace'>;
