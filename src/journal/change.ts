import type { Collection, Source } from '../collection';
import { type Named, type Parts, placedIn, type Places, type Thing } from './things';

/** A thing that a write may change. */
export interface Touch<Key = unknown> extends Named<Key> {
  /** Where the write was worked out from its state: whether it still has that state. */
  isAsPlanned?(this: void, state: Parts | null): boolean;
  /** Where reading its outcome takes several requests: that outcome less what the user may have done in between. */
  asWritten?: (state: Parts) => Parts;
}

/** What the journal needs to know of a write beforehand. */
export interface Entry {
  /** In plain words and the past tense. The journal adds how many things changed. */
  summary: string | (() => Promise<string>);
  /** It may name more than the write ends up changing. */
  touches?: Touch[];
  /** What an undo will not be able to restore. It is on record before the write, and the undo's result repeats it. */
  undoLacks?: string;
  /** For studying, which must be quick and go on without a journal: a small record is not flushed, and may fail. */
  optional?: boolean;
  /** Set by the writer: read-only mode allows this change, and so its undo. */
  isStudy?: boolean;
  /** An undo is never too large to record. */
  isUndo?: boolean;
}

export interface StepOptions<Key> {
  /** Those of the things for which the plan's reason holds no longer, such as a note that has left the deck. */
  outdated?(this: void, keys: Key[]): Promise<Key[]>;
  /** For things that this change alters by other writes too. Their outcome is read at its end. */
  isEntangled?: boolean;
  /** For things that this change has altered already, so that a difference says nothing. */
  isUnchecked?: boolean;
}

/**
 * A write's handle on its own record. The first write that could overwrite something goes ahead only if all
 * that the plan touches is as it was read, and else the call fails. `step` and `inSteps` go on with the rest.
 */
export interface Change {
  /** A write may improve on it with what it has learnt. */
  summary: string;
  /** Records more things, before a further write touches them. */
  touch(things: Touch[]): Promise<void>;
  /**
   * Runs `write` for those of the things that are still as they were read, and gives them. The result names
   * the others. `write` starts over if one changes just before it, so it overwrites nothing until its last read.
   */
  step<Key>(
    things: Touch<Key>[],
    write: (keys: Key[]) => Promise<unknown>,
    options?: StepOptions<Key>,
  ): Promise<Key[]>;
  /** As `step`, for any number of things, each of which the write changes. */
  inSteps<Key>(
    things: Touch<Key>[],
    write: (keys: Key[]) => Promise<unknown>,
    options?: StepOptions<Key> & { size?: number | null },
  ): Promise<Key[]>;
  /** Records things that the write has created, with their final state if it has read that. */
  added(things: (Touch & Pick<Thing, 'after'>)[]): void;
  /** Puts things on record before the write creates them, in case the server is killed before it hears of them. */
  expect(things: (Named & Pick<Thing, 'kept'>)[]): Promise<void>;
  /** Says that the expected things may yet appear, since the reply was lost. */
  leaveOpen(): void;
  /** Whether any thing that the plan named is no longer as it was. */
  hasTakenEffect(): Promise<boolean>;
  /** As `undoLacks`, for what shows only during the write. */
  warn(text: string): void;
  /** Ends a step of a long job: what it added stays on record even if the server is killed. */
  checkpoint(): Promise<void>;
  /** For a change of both collections: its handle on the things of one. */
  in(source: Source): Change;
}

/** Where a change is made. */
export interface Site {
  collections: Collection[];
  places: Places;
  /** The `readMark` from before the plan was made. */
  plannedAt: number;
  /** Throws if a collection is no longer the one that the plan was made for. */
  confirm(): Promise<void>;
}

/** The same change, for a feature that works on the store and names its things as it would in Anki. */
export function inStore(change: Change): Change {
  const placed = <T extends Named>(things: T[]): T[] => placedIn('store', things);
  return {
    get summary() {
      return change.summary;
    },
    set summary(text) {
      change.summary = text;
    },
    touch: (things) => change.touch(placed(things)),
    step: (things, ...rest) => change.step(placed(things), ...rest),
    inSteps: (things, ...rest) => change.inSteps(placed(things), ...rest),
    added: (things) => change.added(placed(things)),
    expect: (things) => change.expect(placed(things)),
    leaveOpen: () => change.leaveOpen(),
    hasTakenEffect: () => change.hasTakenEffect(),
    warn: (text) => change.warn(text),
    checkpoint: () => change.checkpoint(),
    in: (source) => change.in(source),
  };
}
