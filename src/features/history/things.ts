// The journal's one idea: a write names the things that it touches, and each kind of thing can be read and restored.

export interface FieldOfNoteType {
  noteType: string;
  field: string;
}

/** What a write is about to touch. It may name more than it ends up changing. */
export interface Touches {
  /** Names of decks that may be created. */
  decks?: string[];
  /** Names of files that are stored, replaced or deleted. */
  media?: string[];
  /** Fields that are added or removed, with what every note holds in them. Name the note type too. */
  fields?: FieldOfNoteType[];
  /** Note types whose styling, templates, or field names or order change. */
  noteTypes?: string[];
  /** Notes that are added or deleted. */
  wholeNotes?: number[];
  /** Notes whose fields or tags are edited. */
  notes?: number[];
  /** Searches under which Anki may generate cards. `notes` and `noteTypes` imply theirs. */
  generatedCards?: string[];
  /** Cards that move. */
  cardDecks?: number[];
  /** Cards that are suspended, buried or flagged. */
  cardMarks?: number[];
  /** Cards that are rated or given a due date. */
  schedules?: number[];
  /** Cards that are made new again, and so lose their FSRS memory too. */
  resets?: number[];
  /** Options presets whose FSRS parameters change. */
  presets?: number[];
  storeCards?: number[];
}
export type KindName = keyof Touches;

/** A thing's parts, by the names that people are told, as JSON. Undo treats each part by itself. */
export type Parts = Record<string, unknown>;

/** One thing in a record. A state is null when the thing does not exist. */
export interface Thing {
  kind: KindName;
  key: unknown;
  before: Parts | null;
  /** Missing when the server never learnt how the write ended. */
  after?: Parts | null;
  /** What restoring needs besides `before`. It is never compared. */
  kept?: unknown;
}

/** Given to the read before a write, to save what a state is too small or too inexact to hold. */
export interface Backup<Key, Kept> {
  keep(key: Key, kept: Kept): void;
  /** A private folder that lives as long as the record. */
  folder(): Promise<string>;
  /** Says what an undo will not be able to restore. */
  warn(text: string): void;
}

/** What an undo has to do to one thing. */
export interface Step<Key = unknown, State = Parts, Kept = unknown> {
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
  /** Records what was created in the place of a thing that could not come back as itself. */
  added(touches: Touches): void;
  /** Something waits for the user or for force, so the change can be undone again for the rest. */
  postpone(): void;
  /** Says what was not restored, and why. */
  warn(text: string): void;
}

export interface Kind<Key = unknown, State extends Parts = Parts, Kept = unknown> {
  /** What people call one. A kind without it is a side effect of another, and is not reported. */
  noun?: string;
  /** In the order of `keys`. Its calls to Anki should start at once, so that they share a request. */
  read(keys: Key[], backup?: Backup<Key, Kept>): Promise<(State | null)[]>;
  restore(steps: Step<Key, State, Kept>[], restoring: Restoring): Promise<void>;
}

export type Edit<Key, State, Kept> = Step<Key, State, Kept> & { current: State; target: State };

/** The steps whose thing exists now and is to stay. */
export function edits<Key, State, Kept>(steps: Step<Key, State, Kept>[]): Edit<Key, State, Kept>[] {
  return steps.filter((step): step is Edit<Key, State, Kept> => Boolean(step.current && step.target));
}

/** Turns `{Front: 'a'}` into the part `field Front`. */
export function partsNamed(prefix: string, values: [name: string, value: unknown][]): Parts {
  return Object.fromEntries(values.map(([name, value]) => [`${prefix} ${name}`, value]));
}

/** The reverse of `partsNamed`. */
export function valuesNamed<T>(prefix: string, parts: Parts): [name: string, value: T][] {
  return Object.entries(parts).flatMap(([part, value]) =>
    part.startsWith(`${prefix} `) ? [[part.slice(prefix.length + 1), value as T]] : [],
  );
}
