import { isEqual, union, uniq } from 'es-toolkit';

/** Each thing, such as `note 17` or `deck Spanish`, with its parts, such as `field Front`. See world.py. */
export type State = Record<string, Record<string, any>>;

export interface Difference {
  thing: string;
  /** `itself` when the thing came or went. */
  part: string;
  was: any;
  is: any;
}

export const kindOf = (thing: string) => thing.slice(0, thing.indexOf(' '));
export const nameOf = (thing: string) => thing.slice(thing.indexOf(' ') + 1);
export const thingsOf = (state: State, kind: string) =>
  Object.keys(state).filter((thing) => kindOf(thing) === kind);

export function differences(from: State, to: State): Difference[] {
  return union(Object.keys(from), Object.keys(to)).flatMap((thing) => {
    const [was, is] = [from[thing], to[thing]];
    if (!was || !is) return { thing, part: 'itself', was, is };
    return union(Object.keys(was), Object.keys(is))
      .filter((part) => !isEqual(was[part], is[part]))
      .map((part) => ({ thing, part, was: was[part], is: is[part] }));
  });
}

export function inWords({ thing, part, was, is }: Difference) {
  if (part === 'itself') return `${thing} ${is ? 'is there' : 'is gone'}`;
  const brief = (value: unknown) => JSON.stringify(value)?.slice(0, 160) ?? 'nothing';
  return `${thing}, ${part}: ${brief(was)} became ${brief(is)}`;
}

/** Counts what a call did, for comparing with what it said. */
export function tally(all: Difference[]) {
  // The person may act while one of our own decks exists. That none is left is checked apart.
  const made = all.filter(({ thing }) => !thing.startsWith('deck ankimcp-temporary-'));
  const things = (kind: string, test: (each: Difference) => boolean) =>
    uniq(made.filter((each) => kindOf(each.thing) === kind && test(each)).map(({ thing }) => thing)).length;
  return {
    added: (kind: string) => things(kind, ({ part, is }) => part === 'itself' && is),
    removed: (kind: string) => things(kind, ({ part, was }) => part === 'itself' && was),
    /** `start` is the start of a part's name. */
    changed: (kind: string, start: string) => things(kind, ({ part }) => part.startsWith(start)),
    made,
  };
}
export type Tally = ReturnType<typeof tally>;
