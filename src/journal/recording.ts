import { compact } from 'es-toolkit';
import { AnkiClient } from '../anki';
import { mapGently } from '../breathe';
import { AnkimcpError, messageOf, UnavailableError } from '../errors';
import { trimmed } from './compare';
import type { Kinds } from './kinds';
import { type ChangeRecord, JOURNAL_VERSION, type Records } from './records';
import { type Backup, identity, type Named, type Parts, type Places, type Thing } from './things';

/** What the journal needs to know of a write beforehand. */
export interface Entry {
  /** In plain words and the past tense. The journal adds how many things changed. */
  summary: string | (() => Promise<string>);
  /** It may name more than the write ends up changing. */
  touches?: Named[];
  /** For studying, which must be quick and go on without a journal: the record is written only afterwards. */
  optional?: boolean;
  /** Set by the writer: read-only mode allows this change, and so its undo. */
  isStudy?: boolean;
}

/** A write's handle on its own record. */
export interface Change {
  /** A write may improve on it with what it has learnt. */
  summary: string;
  /** Records more things, before a further write touches them. */
  touch(things: Named[]): Promise<void>;
  /** Records things that the write has created, with their final state if it has read that. */
  added(things: (Named & Pick<Thing, 'after'>)[]): void;
  /** Puts things on record before the write creates them, in case the server is killed before it hears of them. */
  expect(things: (Named & Pick<Thing, 'kept'>)[]): Promise<void>;
  /** Says that the expected things may yet appear, since Anki's reply was lost. */
  leaveOpen(): void;
  /** Whether any thing that the plan named is no longer as it was. */
  hasTakenEffect(): Promise<boolean>;
  /** Says what an undo will not be able to restore. The write's result and the undo's both show it. */
  warn(text: string): void;
  /** Ends a step of a long job: what it added stays on record even if the server is killed. */
  checkpoint(): Promise<void>;
}

/** Where a change is made. */
export interface Site {
  places: Places;
  /** Throws if a place is no longer the one that the plan was made for. */
  confirm(): Promise<void>;
}

// A long job, such as an import, is read once at its end instead.
const MAX_READS_ALONG = 3;

type States = Map<Thing, Parts | null>;

/** One change, from the read before its write to its finished record. */
export class Recording implements Change {
  readonly id: string;
  summary = '';
  /** Of the record on disk, in bytes. 0 while there is none. */
  size = 0;
  hasBackups = false;
  readonly warnings = new Set<string>();
  /** By `identity`. */
  private readonly things = new Map<string, Thing>();
  private expected: Thing[] = [];
  private isOpen = false;
  private sinceCheckpoint: Thing[] = [];
  private readsAlong = 0;
  private readAlong?: { writesSent: number; states: Promise<States | undefined> };

  constructor(
    private readonly entry: Entry,
    private readonly site: Site,
    private readonly kinds: Kinds,
    private readonly records: Records,
    private readonly anki: AnkiClient,
  ) {
    this.id = records.newId();
  }

  begin(): Promise<void> {
    const { summary, touches = [], optional } = this.entry;
    const summarising = Promise.resolve(typeof summary === 'string' ? summary : summary());
    // A watched write tells what it found, which is soon enough for a record that is written afterwards.
    const named = optional ? touches.filter(({ kind }) => !this.kinds.get(kind).watch) : touches;
    return this.touch(
      named,
      summarising.then((text) => (this.summary = text)),
    );
  }

  async touch(named: Named[], alongside?: Promise<unknown>): Promise<void> {
    const things = this.unseen(named);
    try {
      const [states] = await Promise.all([
        this.read([...things.values()], (kind) => this.backupFor(kind, things)),
        alongside,
      ]);
      if (things.size === 0) return;
      for (const [id, thing] of things)
        this.things.set(id, Object.assign(thing, { before: states.get(thing) ?? null }));
      this.readAlong = undefined;
      if (!this.entry.optional) await this.store([...things.values()]);
    } catch (error) {
      throw error instanceof AnkimcpError ? error : this.cannotRecord(error);
    }
  }

  added(created: (Named & Pick<Thing, 'after'>)[]): void {
    for (const { kind, key, after } of created) {
      const thing = { kind, key, before: null, ...(after && { after }) };
      if (this.things.has(identity(thing))) continue;
      this.things.set(identity(thing), thing);
      this.sinceCheckpoint.push(thing);
    }
  }

  async expect(expected: (Named & Pick<Thing, 'kept'>)[]): Promise<void> {
    const things = expected.map((named) => ({ ...named, before: null }));
    this.expected = this.expected.concat(things);
    // Adding goes on without a journal. `finish` tries again and warns.
    if (things.length > 0) await this.store(things).catch(() => undefined);
  }

  leaveOpen(): void {
    this.isOpen = true;
  }

  async hasTakenEffect(): Promise<boolean> {
    const planned = (this.entry.touches ?? []).flatMap((named) => this.things.get(identity(named)) ?? []);
    const states = await this.read(planned);
    return planned.some((thing) => trimmed({ ...thing, after: states.get(thing) ?? null }));
  }

  warn(text: string): void {
    this.warnings.add(text);
  }

  async checkpoint(): Promise<void> {
    const things = this.sinceCheckpoint.splice(0);
    if (things.length === 0) return;
    // If reading or writing fails here, `finish` tries again and warns.
    for (const [thing, state] of await this.read(things).catch(() => [])) thing.after = state;
    await this.store(things).catch(() => undefined);
  }

  /** Reads the outcome in the same request as a write to Anki that has just been issued. */
  readAlongWithWrite(): void {
    if (this.readAlong?.writesSent === this.anki.writesSent || this.readsAlong++ >= MAX_READS_ALONG) return;
    const inAnki = this.unread().filter(({ kind }) => this.kinds.get(kind).place === AnkiClient);
    this.readAlong = { writesSent: this.anki.writesSent, states: this.read(inAnki).catch(() => undefined) };
  }

  /** Takes the states from a write's own transaction, since other programs may write just before or after it. */
  witnessed(written: Thing): void {
    const id = identity(written);
    const known = this.things.get(id);
    if (!known && !this.entry.touches?.some((planned) => identity(planned) === id)) return;
    this.things.set(id, known?.after === undefined ? written : { ...known, after: written.after });
  }

  /**
   * Completes the record. It never throws, since the write has been made. If nothing changed, the record is
   * removed, unless it was left open: Anki may yet carry out the write.
   */
  async finish(): Promise<void> {
    try {
      const states = await this.outcome();
      const changed = compact(
        await mapGently(this.things.values(), (thing) =>
          trimmed({ after: states.get(thing) ?? null, ...thing }),
        ),
      );
      if (changed.length > 0) await this.save(changed, !this.isOpen || this.expected.length === 0);
      else if (!this.isOpen) await this.discard();
    } catch (error) {
      await this.finishBlind(error);
    }
  }

  private async discard(): Promise<void> {
    if (this.size > 0) await this.records.remove(this.id);
    this.size = 0;
    this.warnings.clear();
  }

  private async outcome(): Promise<States> {
    // What was read alongside a write holds only if no other write followed.
    const early =
      this.readAlong?.writesSent === this.anki.writesSent ? await this.readAlong.states : undefined;
    return new Map([
      ...(early ?? []),
      ...(await this.read(this.unread().filter((thing) => !early?.has(thing)))),
    ]);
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

  private async read(things: Thing[], backupFor?: (kind: string) => Backup): Promise<States> {
    if (things.length === 0) return new Map();
    return (await Promise.all([this.site.confirm(), this.kinds.read(things, backupFor)]))[1];
  }

  private backupFor(kind: string, things: Map<string, Thing>): Backup {
    return {
      keep: (key, kept) => Object.assign(things.get(identity({ kind, key })) ?? {}, { kept }),
      folder: () => {
        this.hasBackups = true;
        return this.records.folder(this.id);
      },
      warn: (text) => this.warn(text),
    };
  }

  private unread(): Thing[] {
    return [...this.things.values()].filter(({ after }) => after === undefined);
  }

  private unseen(named: Named[]): Map<string, Thing> {
    const all = named.map(({ kind, key }) => [identity({ kind, key }), { kind, key, before: null }] as const);
    return new Map(all.filter(([id]) => !this.things.has(id)));
  }

  /** Adds things to the unfinished record on disk. */
  private store(things: Thing[]): Promise<void> {
    if (this.size === 0) return this.save([...this.things.values()], false);
    return this.records.append(
      this.id,
      things,
      things.some(({ before }) => before),
    );
  }

  private async save(things: Thing[], finished: boolean): Promise<void> {
    const record: ChangeRecord = {
      ...{
        version: JOURNAL_VERSION,
        id: this.id,
        summary: this.summary,
        touched: this.kinds.tally(things) || 'nothing so far',
      },
      ...{ places: this.site.places, finished, warnings: [...this.warnings] },
      isStudy: this.entry.isStudy || undefined,
      things: finished ? things : things.concat(this.expected),
    };
    this.size = await this.records.save(record, !this.entry.optional && things.some(({ before }) => before));
  }

  private cannotRecord(cause: unknown): UnavailableError {
    return new UnavailableError(
      `The change was not made, because the undo journal in ${this.records.root} cannot be written (${messageOf(cause)}). ` +
        'Free some space or mend the permissions, or set ANKIMCP_JOURNAL=false to work without undo.',
    );
  }
}
