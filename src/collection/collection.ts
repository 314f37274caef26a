import { InputError } from '../errors';
import type { Sending } from './actions/action';
import type { ActionName, Actions, ArgumentsFor, ResultOf } from './actions/vocabulary';
import type { AnkiPackage } from './apkg/anki-package';
import type { Deck } from './decks';
import { LastLook } from './requests/last-look';
import type { Call, Link, Outcome } from './requests/link';
import { type Gate, RequestQueue } from './requests/request-queue';
import { Revisions } from './requests/revisions';

export const SOURCES = ['anki', 'store'] as const;
export type Source = (typeof SOURCES)[number];

/** What one collection has and the other lacks. `plain cards` is the table that srs-mcp shares. */
export type Capability =
  'windows' | 'sync' | 'filtered decks' | 'editing of note types' | 'media folder' | 'plain cards';

/** Who reads a result: the model, or the user in the study view. */
export type Audience = 'model' | 'user';

/** `sitting` is for studying, which waits once for each sitting. `never` is for a write that replaces nothing. */
export type SyncFirst = 'always' | 'sitting' | 'never';

/** What a card that comes back from a package is given once it has arrived. */
export interface Placement {
  id: number;
  did: number;
  due: number;
  flags: number;
}

/** Someone's notes, cards and reviews: in Anki, or in the built-in store. It is all that a feature knows of either. */
export abstract class Collection {
  abstract readonly source: Source;
  /** What people call one. */
  abstract readonly noun: string;
  /** The same in every server that writes to this collection. */
  abstract readonly lockName: string;
  protected abstract readonly capabilities: readonly Capability[];
  readonly revisions: Revisions;
  /** How many writes have been issued. A read is still current while this has not grown. */
  writesSent = 0;
  private readonly queue: RequestQueue;
  private readonly writeListeners = new Set<() => void>();

  constructor(link: Link, quickTimeoutMs: number) {
    this.revisions = new Revisions(link);
    this.queue = new RequestQueue(this.revisions, quickTimeoutMs);
  }

  /**
   * Runs one action. Calls made in the same tick, as under `Promise.all`, share a request and run in order.
   * Throws a `Refusal` when the collection refuses, and `LostReplyError` when a write may or may not have happened.
   */
  abstract call<A extends ActionName>(action: A, ...params: ArgumentsFor<Actions[A]>): Promise<ResultOf<A>>;

  /** Tells it from others of its sort. It stays the same when an Anki profile is renamed or moved. */
  abstract identify(): Promise<string>;

  /** Gives the ids of the notes that arrived. */
  abstract importPackage(copy: AnkiPackage): Promise<number[]>;

  /** Brings deleted notes and cards back. `returning` are the notes that are missing; the others only get cards. */
  abstract restorePackage(copy: AnkiPackage, cards: Placement[], returning: Set<number>): Promise<void>;

  /** The notes of these types whose first field may be one of `fronts`. It may give more. */
  abstract notesWithFronts(types: number[], fronts: string[]): Promise<number[]>;

  /** The cards whose sides, as plain text, contain this, whatever its case and accents. */
  abstract cardsContaining(text: string): Promise<number[]>;

  /** How many days in a row had an answer, up to that day. Without it, they are counted from `answerCounts`. */
  streakUntil?(day: number, decks?: Deck[]): Promise<number>;
  /** The media folder, if there is one on this computer. */
  mediaFolder?(): Promise<string | undefined>;
  /** Where files are handed to and from it, if the system's temporary folder will not do. */
  sharedFolder?(): Promise<string | undefined>;

  /** Runs under the lock, before a plan is made. */
  beforeWriting?(syncFirst?: SyncFirst): Promise<void>;
  /** Runs without the lock, before the plan of a dry run is made. */
  beforePreview?(syncFirst?: SyncFirst): Promise<void>;
  beforeStudying?(): Promise<void>;
  /** Surrounds all that one call does under the lock. */
  asOneWrite?<T>(work: () => Promise<T>): Promise<T>;

  can(capability: Capability): boolean {
    return this.capabilities.includes(capability);
  }

  /** The next write that may overwrite something waits for each of these. */
  get gates(): Set<Gate> {
    return this.queue.gates;
  }

  /** For a write that is decided by a look at the collection. If that no longer holds as its first overwrite is sent, both start over. */
  lookAndWrite<T, R>(look: () => Promise<T>, write: (found: T) => Promise<R>): Promise<R> {
    return new LastLook(this.queue, this.revisions, look).before(write);
  }

  /** Calls `listener` just after each write is issued, in time for its reads to share that request. Returns a stop. */
  afterEachWrite(listener: () => void): () => void {
    this.writeListeners.add(listener);
    return () => this.writeListeners.delete(listener);
  }

  protected request(call: Call, action: Sending): Promise<Outcome> {
    if (action.writes) {
      this.writesSent++;
      this.writeListeners.forEach((listener) => queueMicrotask(listener));
    }
    return this.queue.add(call, action);
  }
}

/** The one wording for a tool or a search term that the store lacks. */
export const notInStore = (what: string): InputError =>
  new InputError(`The built-in store does not have ${what}. That needs Anki.`);
