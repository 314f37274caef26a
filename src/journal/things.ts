import type { Collection, Source } from '../collection';

// The journal's one idea: a write names the things that it touches, and each kind of thing can be read and restored.

/** What `identify` gave, for each collection of a change. */
export type Places = Partial<Record<Source, string>>;

/** A thing's parts, by the names that people are told, as JSON. Undo treats each part by itself. */
export type Parts = Record<string, unknown>;

export interface Named<Key = unknown> {
  kind: string;
  key: Key;
  /** Missing for a thing in Anki. Features leave it to the journal. */
  place?: 'store';
}

/** One thing in a record. A state is null when the thing does not exist. */
export interface Thing<Key = unknown, State = Parts, Kept = unknown> extends Named<Key> {
  before: State | null;
  /** Missing when the server never learnt how the write ended. */
  after?: State | null;
  /** What restoring needs besides `before`. It is never compared. */
  kept?: Kept;
}

/** Given to the read before a write, to save what a state is too small or too inexact to hold. */
export interface Backup<Key = unknown, Kept = unknown> {
  keep(key: Key, kept: Kept): void;
  /** A private folder that lives as long as the record. */
  folder(): Promise<string>;
  /** Says what an undo will not be able to restore. */
  warn(text: string): void;
}

/** What an undo has to do to one thing. */
export interface Reversal<Key = unknown, State = Parts, Kept = unknown> {
  key: Key;
  current: State | null;
  target: State | null;
  /** The parts that the recorded write had changed, as it left them. */
  written: Partial<State>;
  kept?: Kept;
}

export interface Restoring {
  force: boolean;
  /** The folder that `Backup` gave. */
  folder: string;
  /** Everything that this undo is to remove, of any kind. */
  removing: Named[];
  /** Records what was created in the place of a thing that could not come back as itself. */
  added(things: Named[]): void;
  /** Something waits for the user or for force, so the change can be undone again for the rest. */
  postpone(): void;
  /** Some things of the change are left as they are, having later work. */
  isPartial: boolean;
  /** Says what was not restored, and why. */
  warn(text: string): void;
}

/** An undo restores kinds in this order: a note needs its fields, and a file or deck goes only when nothing uses it. */
export const STAGES = [
  'decks',
  'fields',
  'note types',
  'notes',
  'content',
  'cards',
  'schedules',
  'leftovers',
] as const;

/** How to read and restore one sort of thing. A feature lists its own in `@Feature({ kinds })`. */
export interface Kind<Key = unknown, State = Parts, Kept = unknown> {
  /** Stored in records, so it never changes. */
  name: string;
  /** What people call one. A kind without it is a side effect of another, and is not reported. */
  noun?: string;
  stage: (typeof STAGES)[number];
  /** In the order of `keys`. Its calls should start at once, so that they share a request. */
  read(collection: Collection, keys: Key[], backup?: Backup<Key, Kept>): Promise<(State | null)[]>;
  restore(collection: Collection, steps: Reversal<Key, State, Kept>[], restoring: Restoring): Promise<void>;
  /** How many things a step of an undo should take, where the usual number would be slow. */
  stepSize?(collection: Collection, removing: Named[]): Promise<number | null>;
  /** The things as they are to be found today, where they may have come by another id than the record has. */
  locate?(collection: Collection, things: Thing<Key, State, Kept>[]): Promise<Thing[]>;
  /** Rewrites a record in today's terms, such as after a renaming, so that only real changes differ. */
  align?(thing: Thing<Key, State, Kept>, current: State): Thing<Key, State, Kept>;
  /** Restoring it changes things of other such kinds, or the other way round, as with a field and its note type. */
  isEntangled?: boolean;
  /** A side effect is left alone when other things are, unless its `restore` heeds `isPartial`. */
  mayRestoreInPart?: boolean;
}

export type DefinedKind<Key, State, Kept = unknown> = Kind<Key, State, Kept> & {
  /** Names things of this kind, for a plan's `touches`. */
  of(keys: Key[]): Named<Key>[];
};

export function defineKind<Key, State, Kept = unknown>(
  kind: Kind<Key, State, Kept>,
): DefinedKind<Key, State, Kept> {
  return { ...kind, of: (keys) => keys.map((key) => ({ kind: kind.name, key })) };
}

export const identity = ({ kind, key, place }: Named): string =>
  `${place ?? ''} ${kind} ${JSON.stringify(key)}`;

export const sourceOf = ({ place }: Pick<Named, 'place'>): Source => place ?? 'anki';

/** The things, as those of one collection. */
export const placedIn = <T extends Named>(source: Source, things: T[]): T[] =>
  source === 'store' ? things.map((thing) => ({ ...thing, place: source })) : things;

export const keysOf = <Key>(items: readonly { key: Key }[]): Key[] => items.map(({ key }) => key);

export type Edit<Key, State, Kept = unknown> = Reversal<Key, State, Kept> & { current: State; target: State };

/** The steps whose thing exists now and is to stay. */
export function edits<Key, State, Kept>(steps: Reversal<Key, State, Kept>[]): Edit<Key, State, Kept>[] {
  return steps.filter((step): step is Edit<Key, State, Kept> => Boolean(step.current && step.target));
}

/** For `align`: the thing with both of its states rewritten. */
export function withStates<T extends Thing<unknown, State>, State>(
  thing: T & { before: State | null },
  rewrite: (state: State) => State,
): T {
  return {
    ...thing,
    before: thing.before && rewrite(thing.before),
    after: thing.after && rewrite(thing.after),
  };
}

/** Turns `{Front: 'a'}` into the part `field Front`. */
export function partsNamed(prefix: string, values: [name: string | number, value: unknown][]): Parts {
  return Object.fromEntries(values.map(([name, value]) => [`${prefix} ${name}`, value]));
}

/** Turns `['a']` into the part `tag a`, so that each member comes and goes by itself. */
export const membersNamed = (prefix: string, names: (string | number)[]): Parts =>
  Object.fromEntries(names.map((name) => [`${prefix} ${name}`, true]));

/** The reverse of `partsNamed`. */
export function valuesNamed<T>(prefix: string, parts: Parts): [name: string, value: T][] {
  return Object.entries(parts).flatMap(([part, value]) =>
    part.startsWith(`${prefix} `) ? [[part.slice(prefix.length + 1), value as T]] : [],
  );
}
