import { groupBy } from 'es-toolkit';
import { Collection, type Gate, keepsChanging, readMark } from '../collection';
import { ChangedError } from '../errors';
import { firstOf } from '../wording';
import { isSameState } from './compare';
import type { Kinds } from './kinds';
import { type Parts, sourceOf, type Thing } from './things';

const MOST_RECHECKS = 8;

/** What the next write rests on. */
export interface Watch {
  things: Thing[];
  /** The `readMark` from before they were read. */
  readAt: number;
  outdated?(): Promise<Thing[]>;
}

/** Lets a change write only over what it has read. A thing's `before` is the state that is expected. */
export class Guard {
  /** Things that someone else has changed. The change leaves them alone, and out of its record. */
  readonly changed = new Set<Thing>();
  private readonly watches = new Map<Collection, Watch & { gate: Gate }>();

  constructor(private readonly kinds: Kinds) {}

  /** Holds the next write of each collection to these things, in place of any earlier ones. */
  watch(watch?: Watch): void {
    for (const collection of this.watches.keys()) this.release(collection);
    if (!watch) return;
    const atStake = watch.things.filter((thing) => this.isAtStake(thing));
    for (const things of Object.values(groupBy(atStake, sourceOf))) {
      const collection = this.kinds.collectionOf(things);
      const own = { ...watch, things };
      const gate = this.gateOf(collection, own);
      this.watches.set(collection, Object.assign(own, { gate }));
      collection.gates.add(gate);
    }
  }

  /** Takes a reading of the watched things that was made for another purpose, which may spare a request. */
  observe(states: Map<Thing, Parts | null>, readAt: number): void {
    for (const watch of this.watches.values()) {
      if (!watch.things.every((thing) => states.has(thing))) continue;
      for (const thing of watch.things)
        if (!isSameState(thing.before, states.get(thing) ?? null)) this.changed.add(thing);
      watch.readAt = readAt;
    }
  }

  /** For the result of a change that went on without them. */
  get notice(): string | undefined {
    if (this.changed.size === 0) return undefined;
    return `Left alone what has changed since it was read: ${this.name([...this.changed])}.`;
  }

  private gateOf(collection: Collection, watch: Watch): Gate {
    let rechecks = 0;
    return {
      isOpen: () =>
        collection.revisions.holdsSince(watch.readAt) &&
        !watch.things.some((thing) => this.changed.has(thing)),
      recheck: async () => {
        if (++rechecks > MOST_RECHECKS) throw keepsChanging();
        const started = readMark();
        const [states, outdated = []] = await Promise.all([
          this.kinds.read(watch.things),
          watch.outdated?.(),
        ]);
        for (const thing of outdated) this.changed.add(thing);
        this.observe(states, started);
        this.refuseChanged(watch.things);
      },
      passed: () => {
        if (this.watches.get(collection) === watch) this.release(collection);
      },
    };
  }

  private release(collection: Collection): void {
    const watch = this.watches.get(collection);
    if (watch) collection.gates.delete(watch.gate);
    this.watches.delete(collection);
  }

  private refuseChanged(things: Thing[]): void {
    const changed = things.filter((thing) => this.changed.has(thing));
    if (changed.length === 0) return;
    throw new ChangedError(
      `This stopped before overwriting what someone has just changed: ${this.name(changed)}. Look at that, and repeat the call if it is still wanted.`,
    );
  }

  /** What does not exist cannot be lost, and a kind with no noun is no one's work. */
  private isAtStake(thing: Thing): boolean {
    return (thing.before !== null || this.changed.has(thing)) && !!this.kinds.get(thing.kind).noun;
  }

  private name(things: Thing[]): string {
    return firstOf([...new Set(things.map((thing) => this.kinds.label({ ...thing, current: null })))]);
  }
}
