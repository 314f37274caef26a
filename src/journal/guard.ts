import { AnkiClient, keepsChanging } from '../anki';
import { ChangedError } from '../errors';
import { firstOf } from '../wording';
import { isSameState } from './compare';
import type { Kinds } from './kinds';
import { identity, type Parts, type Thing } from './things';

const MOST_RECHECKS = 8;

/** What the next write rests on. */
export interface Watch {
  things: Thing[];
  /** The mark of Anki's revisions from before they were read. */
  readAt: number;
  outdated?(): Promise<Thing[]>;
}

/** Lets a change write only over what it has read. A thing's `before` is the state that is expected. */
export class Guard {
  /** Things that someone else has changed. The change leaves them alone, and out of its record. */
  readonly changed = new Set<Thing>();
  private inAnki?: Watch;
  private elsewhere = new Map<string, Thing>();
  private rechecks = 0;

  constructor(
    private readonly kinds: Kinds,
    private readonly anki: AnkiClient,
  ) {}

  /** Holds the next write to these things, in place of any earlier ones. */
  watch(watch?: Watch): void {
    const things = (watch?.things ?? []).filter((thing) => this.isAtStake(thing));
    const isInAnki = ({ kind }: Thing): boolean => this.kinds.get(kind).place === AnkiClient;
    const inAnki = things.filter(isInAnki);
    this.inAnki = watch && inAnki.length > 0 ? { ...watch, things: inAnki } : undefined;
    if (this.inAnki) this.anki.gates.add(this);
    else this.anki.gates.delete(this);
    // The store would overwrite a card that has taken a free id meanwhile. Anki picks another id.
    const elsewhere = (watch?.things ?? []).filter((each) => !isInAnki(each));
    this.elsewhere = new Map(elsewhere.map((each) => [identity(each), each]));
    this.rechecks = 0;
  }

  isOpen(): boolean {
    const { things = [], readAt = Infinity } = this.inAnki ?? {};
    return this.anki.revisions.holdsSince(readAt) && !things.some((thing) => this.changed.has(thing));
  }

  async recheck(): Promise<void> {
    const watch = this.inAnki;
    if (!watch) return;
    if (++this.rechecks > MOST_RECHECKS) throw keepsChanging();
    const started = this.anki.revisions.mark();
    const [states, outdated = []] = await Promise.all([this.kinds.read(watch.things), watch.outdated?.()]);
    for (const thing of outdated) this.changed.add(thing);
    this.observe(states, started);
    this.refuse(watch.things);
  }

  /** Takes a reading of the watched things that was made for another purpose, which may spare a request. */
  observe(states: Map<Thing, Parts | null>, readAt: number): void {
    const watch = this.inAnki;
    if (!watch?.things.every((thing) => states.has(thing))) return;
    for (const thing of watch.things)
      if (!isSameState(thing.before, states.get(thing) ?? null)) this.changed.add(thing);
    watch.readAt = readAt;
  }

  passed(): void {
    this.inAnki = undefined;
    this.anki.gates.delete(this);
  }

  /** For a place with transactions: what one found of the things that it writes. Throwing rolls it back. */
  checkFound(found: Pick<Thing, 'kind' | 'key' | 'before'>[]): void {
    const watched = found.flatMap((each) => {
      const thing = this.elsewhere.get(identity(each));
      if (thing && !isSameState(thing.before, each.before)) this.changed.add(thing);
      return thing ?? [];
    });
    this.refuse(watched);
    for (const thing of watched) this.elsewhere.delete(identity(thing));
  }

  /** Throws if any of these has changed. */
  refuse(things: Thing[]): void {
    const changed = things.filter((thing) => this.changed.has(thing));
    if (changed.length === 0) return;
    throw new ChangedError(
      `This stopped before overwriting what someone has just changed: ${this.name(changed)}. Look at that, and repeat the call if it is still wanted.`,
    );
  }

  /** For the result of a change that went on without them. */
  get notice(): string | undefined {
    if (this.changed.size === 0) return undefined;
    return `Left alone what has changed since it was read: ${this.name([...this.changed])}.`;
  }

  /** What does not exist cannot be lost, and a kind with no noun is no one's work. */
  private isAtStake(thing: Thing): boolean {
    return (thing.before !== null || this.changed.has(thing)) && !!this.kinds.get(thing.kind).noun;
  }

  private name(things: Thing[]): string {
    return firstOf([...new Set(things.map((thing) => this.kinds.label({ ...thing, current: null })))]);
  }
}
