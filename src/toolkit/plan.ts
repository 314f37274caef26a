import type { Change, Entry, Recorded } from '../journal';
import type { Reply } from './reply';

/** The result is known beforehand, and `apply` gives only the keys that turned out otherwise. */
interface Foreseen<R> {
  preview: R;
  apply(change: Change): Promise<Partial<R> | void>;
}

/** The preview takes work, so it is made only for a dry run. */
export interface LazyPlan<R> extends Entry {
  preview: () => Promise<R>;
  apply(change: Change): Promise<R>;
}

/** What a writing tool returns once it has checked its input. Making a plan writes nothing. */
export type Plan<R> = Entry &
  (Foreseen<R> | LazyPlan<R>) & {
    /** For a tool that read-only mode allows: what this call asks beyond that, as the subject of a refusal. */
    beyondStudy?: string;
    /** Runs under the lock once the change is on record. */
    recorded?(result: R & Recorded): Promise<void>;
    /** Adds to the result once the lock is free, such as pictures or the next card. */
    reply?(result: Written<R>): Reply<R> | Promise<Reply<R>>;
  };

export type Written<R> = R & Recorded & { dryRun?: true };

/** A plan for a call that finds all as it was asked for. */
export function unchanged<R extends object>(result: R): Plan<R> {
  return { summary: '', preview: result, apply: () => Promise.resolve() };
}

/** A service's plan, with its result in the form that a tool gives. */
export function mapPlan<A, B>(plan: LazyPlan<A>, toResult: (outcome: A) => B | Promise<B>): LazyPlan<B> {
  return {
    ...plan,
    preview: () => plan.preview().then(toResult),
    apply: (change) => plan.apply(change).then(toResult),
  };
}
