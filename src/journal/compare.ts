import { pick } from 'es-toolkit';
import type { Parts, Reversal, Thing } from './things';

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function differingParts(a: Parts, b: Parts): string[] {
  return Object.keys({ ...a, ...b }).filter((part) => !same(a[part], b[part]));
}

export function isSameState(a: Parts | null, b: Parts | null): boolean {
  return a && b ? differingParts(a, b).length === 0 : a === b;
}

/** The thing with only what the write changed, or undefined if that was nothing. */
export function trimmed(thing: Thing): Thing | undefined {
  const { before, after } = thing;
  if (after === undefined) return thing;
  if (!before || !after) return before === after ? undefined : thing;
  const changed = differingParts(before, after);
  if (changed.length === 0) return undefined;
  return { ...thing, before: pick(before, changed), after: pick(after, changed) };
}

export interface Verdict {
  /** Missing when the thing is as it was, or cannot be brought back. */
  step?: Reversal;
  /** The later work that the step would destroy, as a clause about the thing. */
  conflict?: string;
}

/** Compares three states: before the write, after it, and now. Parts that the write left alone stay as they are now. */
export function judge({ key, before, after, kept, current }: Thing & { current: Parts | null }): Verdict {
  const step = { key, current, target: before, written: {}, kept };
  if (!current) {
    if (!before) return {};
    return after ? { conflict: 'has been deleted since' } : { step };
  }
  if (after === undefined) {
    const differing = differingParts(before ?? {}, current);
    if (before && differing.length === 0) return {};
    return {
      step: { ...step, written: pick(current, differing) },
      conflict: 'may have changed since, because the end of the write was not recorded',
    };
  }
  if (!before) return { step, conflict: laterChanges(differingParts(after ?? {}, current)) };
  if (!after) return differingParts(before, current).length > 0 ? { step, conflict: 'exists again' } : {};

  const changed = differingParts(before, after);
  const pending = changed.filter((part) => !same(current[part], before[part]));
  if (pending.length === 0) return {};
  const untouched = Object.keys(current).filter((part) => !changed.includes(part));
  return {
    step: { ...step, target: { ...pick(current, untouched), ...before }, written: after },
    conflict: laterChanges(pending.filter((part) => !same(current[part], after[part]))),
  };
}

/** Whether a step has had its effect. */
export function reached(current: Parts | null, target: Parts | null, now: Parts | null): boolean {
  if (!current || !target || !now) return Boolean(target) === Boolean(now);
  return differingParts(current, target).every((part) => same(now[part], target[part]));
}

const MAX_PARTS_NAMED = 5;

function laterChanges(parts: string[]): string | undefined {
  if (parts.length === 0) return undefined;
  const more = parts.length > MAX_PARTS_NAMED ? ' and more' : '';
  return `has changed since (${parts.slice(0, MAX_PARTS_NAMED).join(', ')}${more})`;
}
