import type { AnkiClient } from '../../anki/client/anki-client';
import { AnkimcpError, messageOf, UnavailableError } from '../../errors';
import { trimmed } from './compare';
import { isInStore, type Kinds, type Named, namedBy } from './kinds';
import { wholeNote } from './kinds/whole-notes';
import { type ChangeRecord, JOURNAL_VERSION, type Places, type Records } from './records';
import type { Backup, KindName, Parts, Thing, Touches } from './things';

export interface Plan {
  /** In plain words and the past tense. The journal adds how many things changed. */
  summary: string;
  touches?: Touches;
  /** For studying, which must be quick and go on without a journal: the record is written only afterwards. */
  optional?: boolean;
}

/** A write's handle on its own record. */
export interface Change {
  /** Records more things, before a further write touches them. */
  touch(touches: Touches): Promise<void>;
  /** Records things that the write has created. */
  added(touches: Touches): void;
  /** As `added`, for one step of a long job: they stay on record if the server is killed before its end. */
  addedSoFar(touches: Touches): Promise<void>;
  /** Saves a request: names a search that will find the notes that the next write adds, and few others. */
  expectNotes(query: string): void;
  /** Says what an undo will not be able to restore. The write's result and the undo's both show it. */
  warn(text: string): void;
}

// A long job, such as an import, is read once at its end instead.
const MAX_READS_ALONG = 3;

/** By `identity`. */
type States = Map<string, Parts | null>;

const identity = ({ kind, key }: Named): string => `${kind} ${JSON.stringify(key)}`;

/** One change, from the read before its write to its finished record. */
export class Recording implements Change {
  readonly id: string;
  /** Of the record on disk, in bytes. 0 while there is none. */
  size = 0;
  hasBackups = false;
  readonly warnings = new Set<string>();
  private readonly things = new Map<string, Thing>();
  private places: Places = {};
  private readsAlong = 0;
  private expected?: string;
  private readAlong?: { writesSent: number; states: Promise<States | undefined> };

  constructor(
    private readonly plan: Plan,
    private readonly kinds: Kinds,
    private readonly records: Records,
    private readonly anki: AnkiClient,
  ) {
    this.id = records.newId();
  }

  touch(touches: Touches): Promise<void> {
    return this.touchNamed(namedBy(touches));
  }

  added(touches: Touches): Thing[] {
    const things = this.unseen(namedBy(touches));
    for (const thing of things) this.things.set(identity(thing), thing);
    return things;
  }

  async addedSoFar(touches: Touches): Promise<void> {
    const things = this.added(touches);
    // If this fails, `finish` tries again and warns.
    if (this.size > 0) await this.records.append(this.id, things).catch(() => undefined);
  }

  expectNotes(query: string): void {
    this.expected = query;
  }

  warn(text: string): void {
    this.warnings.add(text);
  }

  async touchNamed(named: Named[]): Promise<void> {
    const things = new Map(this.unseen(named).map((thing) => [identity(thing), thing]));
    if (things.size === 0) return;
    try {
      const states = await this.read([...things.values()], (kind) => this.backupFor(kind, things));
      for (const [id, thing] of things) this.things.set(id, { ...thing, before: states.get(id) ?? null });
      this.readAlong = undefined;
      if (!this.plan.optional) await this.save([...this.things.values()], false);
    } catch (error) {
      throw error instanceof AnkimcpError ? error : this.cannotRecord(error);
    }
  }

  /** Reads the outcome in the same request as a write that has just been issued. */
  readAlongWithWrite(): void {
    if (this.readAlong?.writesSent === this.anki.writesSent || this.readsAlong++ >= MAX_READS_ALONG) return;
    const states = this.readInAnki().catch(() => undefined);
    this.readAlong = { writesSent: this.anki.writesSent, states };
  }

  /** Takes the states from the write's own transaction, since other servers may write just before or after it. */
  wroteInStore(written: Thing, place: string): void {
    const id = identity(written);
    const known = this.things.get(id);
    const isPlanned = this.plan.touches?.storeCards?.some((key) => key === written.key);
    if (!known && !isPlanned) return;
    this.things.set(id, known?.after === undefined ? written : { ...known, after: written.after });
    this.places.store = place;
  }

  /**
   * Completes the record. It never throws, since the write has been made. If nothing changed, the record is
   * removed, unless the write's reply was lost: Anki may yet carry it out.
   */
  async finish(isReplyLost: boolean): Promise<void> {
    try {
      const states = await this.outcome();
      const changed = [...this.things].flatMap(
        ([id, thing]) => trimmed({ after: states.get(id) ?? null, ...thing }) ?? [],
      );
      if (changed.length > 0) await this.save(changed, true);
      else if (!isReplyLost) await this.discard();
    } catch (error) {
      await this.finishBlind(error);
    }
  }

  private async discard(): Promise<void> {
    if (this.size > 0) await this.records.remove(this.id);
    this.size = 0;
    this.warnings.clear();
  }

  private async readInAnki(): Promise<States> {
    const [states, added] = await Promise.all([
      this.read([...this.things.values()].filter((thing) => !isInStore(thing))),
      this.expected === undefined ? [] : this.readExpected(this.expected),
    ]);
    return new Map([...added, ...states]);
  }

  private async readExpected(query: string): Promise<States> {
    const [notes, collection] = await Promise.all([
      this.anki.call('notesInfo', { query }),
      this.kinds.collection(),
    ]);
    this.places.anki = collection;
    return new Map(
      notes.flatMap((note) =>
        note ? [[identity({ kind: 'wholeNotes', key: note.noteId }), wholeNote(note, 0)]] : [],
      ),
    );
  }

  private async outcome(): Promise<States> {
    // What was read alongside a write holds only if no other write followed.
    const early =
      this.readAlong?.writesSent === this.anki.writesSent ? await this.readAlong.states : undefined;
    const unread = [...this.things.values()].filter(
      (thing) => thing.after === undefined && !early?.has(identity(thing)),
    );
    return new Map([...(early ?? []), ...(await this.read(unread))]);
  }

  /** The outcome is unknown, but the states before the write may still serve a forced undo. */
  private async finishBlind(cause: unknown): Promise<void> {
    await this.save([...this.things.values()], false).catch(() => undefined);
    this.warnings.add(
      this.size > 0
        ? 'The outcome of this change could not be recorded, so undoing it may need force.'
        : `This change cannot be undone: the journal in ${this.records.root} could not be written (${messageOf(cause)}).`,
    );
  }

  private async read(
    things: Thing[],
    backupFor?: (kind: KindName) => Backup<unknown, unknown>,
  ): Promise<States> {
    const unplaced = things.filter((thing) => !(isInStore(thing) ? this.places.store : this.places.anki));
    const [places, states] = await Promise.all([
      this.kinds.placesOf(unplaced),
      this.kinds.read(things, backupFor),
    ]);
    this.places = { ...this.places, ...places };
    return new Map([...states].map(([thing, state]) => [identity(thing), state]));
  }

  private backupFor(kind: KindName, things: Map<string, Thing>): Backup<unknown, unknown> {
    return {
      keep: (key, kept) => Object.assign(things.get(identity({ kind, key })) ?? {}, { kept }),
      folder: () => {
        this.hasBackups = true;
        return this.records.folder(this.id);
      },
      warn: (text) => this.warn(text),
    };
  }

  private unseen(named: Named[]): Thing[] {
    return named
      .filter((thing) => !this.things.has(identity(thing)))
      .map(({ kind, key }) => ({ kind, key, before: null }));
  }

  private async save(things: Thing[], finished: boolean): Promise<void> {
    const record: ChangeRecord = {
      version: JOURNAL_VERSION,
      id: this.id,
      summary: this.plan.summary,
      touched: this.kinds.tally(things),
      places: this.places,
      finished,
      warnings: [...this.warnings],
      things,
    };
    this.size = await this.records.save(record, !this.plan.optional && things.some(({ before }) => before));
  }

  private cannotRecord(cause: unknown): UnavailableError {
    return new UnavailableError(
      `The change was not made, because the undo journal in ${this.records.root} cannot be written (${messageOf(cause)}). ` +
        'Free some space or mend the permissions, or set ANKIMCP_JOURNAL=false to work without undo.',
    );
  }
}
