import { chunk, compact, difference } from 'es-toolkit';
import { lookIfLost, readMark, type Source } from '../collection';
import type { Settings } from '../config/settings';
import { AnkimcpError, ChangedError, LostReplyError, messageOf, UnavailableError } from '../errors';
import { allEnded, mapYielding } from '../event-loop';
import { type Change, type Entry, inStore, type Site, type StepOptions, type Touch } from './change';
import { trimmed } from './compare';
import { Draft } from './draft';
import { Guard } from './guard';
import type { Kinds } from './kinds';
import { Outcomes, type States } from './outcomes';
import { type ChangeRecord, JOURNAL_VERSION, type Records } from './records';
import { type Backup, identity, keysOf, type Named, type Thing } from './things';

const THINGS_PER_STEP = 2000;
/** A rating touches a card's siblings. A larger change is no mere studying, and is not made without its record. */
const MOST_OPTIONAL_THINGS = 200;
/** Up to so many other things are read along with a step. */
const FEW_THINGS = 10;

/** One change, from the read before its write to its finished record. */
export class Recording implements Change {
  readonly id: string;
  summary = '';
  readonly warnings = new Set<string>();
  readonly guard: Guard;
  private readonly draft: Draft;
  private readonly outcomes: Outcomes;
  private readonly isOptional: boolean;
  /** By `identity`. */
  private readonly things = new Map<string, Thing>();
  /** The `readMark` from before each was read. */
  private readonly readAt = new Map<Thing, number>();
  private inStep?: Thing[];
  private expected: Thing[] = [];
  private isOpen = false;
  private sinceCheckpoint: Thing[] = [];

  constructor(
    private readonly entry: Entry,
    private readonly site: Site,
    private readonly kinds: Kinds,
    private readonly records: Records,
    private readonly settings: Settings,
  ) {
    this.id = records.newId();
    this.guard = new Guard(kinds);
    this.outcomes = new Outcomes(site, (things) => this.read(things));
    this.isOptional = !!entry.optional && (entry.touches?.length ?? 0) <= MOST_OPTIONAL_THINGS;
    this.draft = new Draft(this.id, records, settings, !this.isOptional);
  }

  get isOnDisk(): boolean {
    return this.draft.size > 0;
  }

  async begin(): Promise<void> {
    const { summary, touches = [], isUndo, undoLacks } = this.entry;
    if (undoLacks) this.warn(undoLacks);
    const summarised = Promise.resolve(typeof summary === 'string' ? summary : summary()).then(
      (text) => (this.summary = text),
    );
    const requireRoom = isUndo ? undefined : () => this.draft.requireRoom();
    try {
      await allEnded([this.record(touches, summarised, requireRoom), summarised]);
      await requireRoom?.();
    } catch (error) {
      await this.discard().catch(() => undefined);
      throw error;
    }
    this.watch([...this.things.values()]);
  }

  async touch(named: Touch[]): Promise<void> {
    this.guard.watch();
    this.watch(await this.record(named));
  }

  async step<Key>(
    named: Touch<Key>[],
    write: (keys: Key[]) => Promise<unknown>,
    options: StepOptions<Key> = {},
  ): Promise<Key[]> {
    this.guard.watch();
    await this.record(named);
    const recorded = named.map((each) => this.things.get(identity(each)));
    const isLeft = (thing?: Thing): boolean => !!thing && this.guard.changed.has(thing);
    for (;;) {
      const keys = keysOf(named.filter((_, i) => !isLeft(recorded[i])));
      if (keys.length === 0) return keys;
      const things = compact(recorded).filter((thing) => !isLeft(thing));
      this.inStep = things;
      this.outcomes.startStep();
      if (!options.isUnchecked) this.watch(things, options);
      try {
        await write(keys);
        // Read now, what the user does to these things during later steps is not taken for ours.
        if (!options.isEntangled) await this.settle(things);
        return keys;
      } catch (error) {
        if (!(error instanceof ChangedError && things.some(isLeft))) throw error;
      } finally {
        this.inStep = undefined;
        this.guard.watch();
      }
    }
  }

  async inSteps<Key>(
    named: Touch<Key>[],
    write: (keys: Key[]) => Promise<unknown>,
    options: StepOptions<Key> & { size?: number | null } = {},
  ): Promise<Key[]> {
    const writeOrLook = (keys: Key[]): Promise<unknown> =>
      lookIfLost(write(keys), async () => {
        const things = this.inStep ?? [];
        return things.length > 0 && (await this.changedAmong(things)).length === things.length;
      });
    const done: Key[][] = [];
    const steps = chunk(named, options.size ?? THINGS_PER_STEP);
    try {
      for (const some of steps) done.push(await this.step(some, writeOrLook, options));
    } catch (error) {
      // Whatever happens to those that no write has reached is not this change's doing.
      for (const unreached of steps.slice(done.length + 1).flat()) this.things.delete(identity(unreached));
      throw error;
    }
    return done.flat();
  }

  added(created: (Touch & Pick<Thing, 'after'>)[]): void {
    if (!this.settings.journal) return;
    for (const { kind, key, place, after, asWritten } of created) {
      const thing = { kind, key, place, before: null, ...(after && { after }) };
      const known = this.things.get(identity(thing));
      if (asWritten) this.outcomes.corrections.set(known ?? thing, asWritten);
      if (known) continue;
      this.things.set(identity(thing), thing);
      this.sinceCheckpoint.push(thing);
    }
  }

  async expect(expected: (Named & Pick<Thing, 'kept'>)[]): Promise<void> {
    if (!this.settings.journal) return;
    const things = expected.map((named) => ({ before: null, ...named }));
    this.expected = this.expected.concat(things);
    // Adding goes on without a journal. `finish` tries again and warns.
    if (things.length > 0) await this.store(things).catch(() => undefined);
  }

  in(source: Source): Change {
    return source === 'store' ? inStore(this) : this;
  }

  leaveOpen(): void {
    this.isOpen = true;
  }

  async hasTakenEffect(): Promise<boolean> {
    this.added(await this.expectedAndThere());
    const planned = (this.entry.touches ?? []).flatMap((named) => this.things.get(identity(named)) ?? []);
    return (await this.changedAmong(planned)).length > 0;
  }

  warn(text: string): void {
    this.warnings.add(text);
  }

  async checkpoint(): Promise<void> {
    const things = this.sinceCheckpoint.splice(0);
    if (things.length === 0) return;
    // If reading or writing fails here, `finish` tries again and warns.
    for (const [thing, state] of await this.outcomes.of(things).catch(() => [])) thing.after = state;
    await this.store(things).catch(() => undefined);
  }

  /** Reads the outcome in the same request as a write that has just been issued. */
  readAlongWithWrite(): void {
    this.outcomes.readAlong(async () => {
      const unread = this.unread();
      const wanted = this.inStep && unread.length > this.inStep.length + FEW_THINGS ? this.inStep : unread;
      const readAt = readMark();
      const states = await this.read(wanted);
      // After a write that only adds, this is also the check before the next one.
      this.guard.observe(states, readAt);
      return states;
    });
  }

  /**
   * Completes the record. It never throws, since the write has been made. If nothing changed, the record is
   * removed, unless it was left open: Anki may yet carry out the write.
   */
  async finish(failure?: unknown): Promise<void> {
    this.guard.watch();
    if (failure instanceof LostReplyError) this.leaveOpen();
    if (!this.settings.journal) return this.warnings.clear();
    for (const thing of this.guard.changed) this.things.delete(identity(thing));
    try {
      if (failure && !this.isOpen) this.added(await this.expectedAndThere());
      const states = await this.outcomes.of(this.unread());
      const changed = compact(
        await mapYielding(this.things.values(), (thing) =>
          trimmed({ after: states.get(thing) ?? null, ...thing }),
        ),
      );
      if (changed.length > 0)
        await this.draft.save(this.recordOf(changed, !this.isOpen || this.expected.length === 0));
      else if (!this.isOpen) await this.discard();
    } catch (error) {
      await this.finishBlind(error);
    }
  }

  /** What a write has created, but failed before it could say so. */
  private async expectedAndThere(): Promise<Thing[]> {
    const found = await this.kinds.revisit(this.expected.filter(({ before }) => !before));
    return found.filter(({ current }) => current);
  }

  /** Reads and backs up those that are not on record yet, and gives them. With no journal, only what must be checked. */
  private async record(
    named: Touch[],
    alongside?: Promise<unknown>,
    afterPage?: () => Promise<void>,
  ): Promise<Thing[]> {
    const { journal } = this.settings;
    const wanted = journal ? named : named.filter((each) => each.isAsPlanned);
    const things = this.unseen(wanted);
    if (things.size === 0) return [];
    const backupFor = journal ? (sample: Named) => this.backupFor(sample, things) : undefined;
    const readAt = readMark();
    try {
      const [states] = await allEnded([this.read([...things.values()], backupFor, afterPage), alongside]);
      for (const [id, thing] of things) {
        this.things.set(id, Object.assign(thing, { before: states.get(thing) ?? null }));
        this.readAt.set(thing, readAt);
      }
      for (const each of wanted) {
        const thing = (each.isAsPlanned ?? each.asWritten) && things.get(identity(each));
        if (thing && each.isAsPlanned?.(thing.before) === false) this.guard.changed.add(thing);
        if (thing && each.asWritten) this.outcomes.corrections.set(thing, each.asWritten);
      }
      this.outcomes.forget();
      const kept = [...things.values()].filter((thing) => !this.guard.changed.has(thing));
      if (journal && this.isOptional) await this.store(kept).catch(() => undefined);
      else if (journal) await this.store(kept);
      return [...things.values()];
    } catch (error) {
      throw error instanceof AnkimcpError ? error : this.cannotRecord(error);
    }
  }

  private watch(things: Thing[], { outdated }: StepOptions<unknown> = {}): void {
    const readAt = things.reduce((first, thing) => Math.min(first, this.readAt.get(thing) ?? 0), Infinity);
    if (!outdated) return this.guard.watch({ things, readAt });
    this.guard.watch({
      things,
      readAt: this.site.plannedAt,
      async outdated() {
        const keys = new Set(await outdated(keysOf(things)));
        return things.filter(({ key }) => keys.has(key));
      },
    });
  }

  private async discard(): Promise<void> {
    await this.draft.discard();
    this.warnings.clear();
  }

  /** If this fails, `finish` tries again and warns. */
  private async settle(things: Thing[]): Promise<void> {
    if (!this.settings.journal) return;
    const states = await this.outcomes
      .of(things.filter(({ after }) => after === undefined))
      .catch(() => undefined);
    for (const thing of things) if (states?.has(thing)) thing.after = states.get(thing);
  }

  private async changedAmong(things: Thing[]): Promise<Thing[]> {
    const states = await this.read(things);
    return things.filter((thing) => trimmed({ ...thing, after: states.get(thing) ?? null }));
  }

  /** The outcome is unknown, but the states before the write may still serve a forced undo. */
  private async finishBlind(cause: unknown): Promise<void> {
    await this.draft.save(this.recordOf([...this.things.values()], false)).catch(() => undefined);
    this.warnings.add(
      this.isOnDisk
        ? 'The outcome of this change could not be recorded, so undoing it may need force.'
        : `This change cannot be undone: the journal in ${this.records.root} could not be written (${messageOf(cause)}).`,
    );
  }

  private async read(
    things: Thing[],
    backupFor?: (sample: Named) => Backup,
    afterPage?: () => Promise<void>,
  ): Promise<States> {
    if (things.length === 0) return new Map();
    return (await allEnded([this.site.confirm(), this.kinds.read(things, backupFor, afterPage)]))[1];
  }

  private backupFor({ kind, place }: Named, things: Map<string, Thing>): Backup {
    return {
      keep: (key, kept) => Object.assign(things.get(identity({ kind, key, place })) ?? {}, { kept }),
      folder: () => this.draft.backupFolder(),
      warn: (text) => this.warn(text),
    };
  }

  private unread(): Thing[] {
    return [...this.things.values()].filter(
      (thing) => thing.after === undefined && !this.guard.changed.has(thing),
    );
  }

  private unseen(named: Named[]): Map<string, Thing> {
    const all = named.map(
      ({ kind, key, place }) => [identity({ kind, key, place }), { kind, key, place, before: null }] as const,
    );
    return new Map(all.filter(([id]) => !this.things.has(id)));
  }

  /** Adds things to the unfinished record on disk. */
  private store(things: Thing[]): Promise<void> {
    const all = (): Thing[] => difference([...this.things.values()], [...this.guard.changed]);
    return this.draft.add(things, () => this.recordOf(all(), false));
  }

  private recordOf(things: Thing[], finished: boolean): ChangeRecord {
    return {
      ...{ version: JOURNAL_VERSION, id: this.id, summary: this.summary },
      touched: this.kinds.tally(things) || (finished ? 'what was left over' : 'nothing so far'),
      ...{ places: this.site.places, finished, warnings: [...this.warnings] },
      isStudy: this.entry.isStudy || undefined,
      things: finished ? things : things.concat(this.expected),
    };
  }

  private cannotRecord(cause: unknown): UnavailableError {
    return new UnavailableError(
      `The change was not made, because the undo journal in ${this.records.root} cannot be written (${messageOf(cause)}). ` +
        'Free some space or mend the permissions, or set ANKIMCP_JOURNAL=false to work without undo.',
    );
  }
}
