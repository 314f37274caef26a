import type { Type } from '@nestjs/common';
import type { SyncFirst } from '../anki';

// The journal's one idea: a write names the things that it touches, and each kind of thing can be read and restored.

/** Where things live: the Anki collection, or the store. */
export interface Place {
  readonly placeName: 'anki' | 'store';
  /** What people call one. */
  readonly noun: string;
  /** The same in every server that writes to this place. */
  readonly lockName: string;
  /** Tells it from others of its sort. It stays the same when a collection is renamed or moved. */
  identify(): Promise<string>;
  /** Runs under the lock, before a plan is made. */
  beforeWriting?(syncFirst?: SyncFirst): Promise<void>;
  /** Runs without the lock, before the plan of a dry run is made. */
  beforePreview?(syncFirst?: SyncFirst): Promise<void>;
  /** Surrounds all that one call does under the lock. */
  asOneWrite?<T>(work: () => Promise<T>): Promise<T>;
}

/** What `identify` gave, for each place of a change. */
export type Places = Partial<Record<Place['placeName'], string>>;

/** A thing's parts, by the names that people are told, as JSON. Undo treats each part by itself. */
export type Parts = Record<string, unknown>;

export interface Named<Key = unknown> {
  kind: string;
  key: Key;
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
export interface Kind<P extends Place = Place, Key = unknown, State = Parts, Kept = unknown> {
  /** Stored in records, so it never changes. */
  name: string;
  /** What people call one. A kind without it is a side effect of another, and is not reported. */
  noun?: string;
  place: Type<P>;
  stage: (typeof STAGES)[number];
  /** In the order of `keys`. Its calls to Anki should start at once, so that they share a request. */
  read(place: P, keys: Key[], backup?: Backup<Key, Kept>): Promise<(State | null)[]>;
  restore(place: P, steps: Reversal<Key, State, Kept>[], restoring: Restoring): Promise<void>;
  /** How many things a step of an undo should take, where the usual number would be slow. */
  stepSize?(place: P, removing: Named[]): Promise<number | null>;
  /** The things as they are to be found today, where they may have come by another id than the record has. */
  locate?(place: P, things: Thing<Key, State, Kept>[]): Promise<Thing[]>;
  /** Rewrites a record in today's terms, such as after a renaming, so that only real changes differ. */
  align?(thing: Thing<Key, State, Kept>, current: State): Thing<Key, State, Kept>;
  /** Restoring it changes things of other such kinds, or the other way round, as with a field and its note type. */
  isEntangled?: boolean;
  /** A side effect is left alone when other things are, unless its `restore` heeds `isPartial`. */
  mayRestoreInPart?: boolean;
  /** For a place whose transactions report what they found and left. Returns a stop. */
  watch?(place: P, watcher: Watcher<Omit<Thing<Key, State>, 'kind'>>): () => void;
}

export interface Watcher<Write> {
  /** Called inside the transaction, which it rolls back by throwing. */
  check(writes: Write[]): Promise<void>;
  committed(writes: Write[]): void;
}

export type DefinedKind<P extends Place, Key, State, Kept = unknown> = Kind<P, Key, State, Kept> & {
  /** Names things of this kind, for a plan's `touches`. */
  of(keys: Key[]): Named<Key>[];
};

export function defineKind<P extends Place, Key, State, Kept = unknown>(
  kind: Kind<P, Key, State, Kept>,
): DefinedKind<P, Key, State, Kept> {
  return { ...kind, of: (keys) => keys.map((key) => ({ kind: kind.name, key })) };
}

export const identity = ({ kind, key }: Named): string => `${kind} ${JSON.stringify(key)}`;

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
