import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { UnavailableError } from '../../errors';
import type { Action } from '../actions/action';
import type { SyncFirst } from '../actions/sync';
import { ACTIONS } from '../actions/vocabulary';
import type { ActionName, Anki, Fallbacks, ParamsArgument, ParamsOf, ResultOf } from '../actions/vocabulary';
import { allFallbacks } from '../fallbacks/all';

import { TemporaryDecks } from '../fallbacks/temporary-decks';
import { type AddonVersions, AnkiLink, type Audience, CONNECTION_IDLE_MS } from '../links/link';
import { OtherDevices } from '../sync/other-devices';
import { AnkiError, isAnkiError, onAnkiError } from './anki-error';
import { Identities } from './identities';
import { LastLook } from './last-look';
import { type Gate, RequestQueue } from './request-queue';
import { Revisions } from './revisions';

/** Runs actions on the collection, whichever link leads there. */
@Injectable()
export class AnkiClient implements Anki, OnApplicationBootstrap, OnApplicationShutdown {
  readonly noun = 'Anki profile or collection';
  readonly placeName = 'anki';
  readonly temporaryDecks: TemporaryDecks;
  readonly otherDevices: OtherDevices;
  readonly revisions: Revisions;
  /** How many writes have been issued. A read is still current while this has not grown. */
  writesSent = 0;
  seemsRewrite = false;
  lastWrite?: Anki['lastWrite'];
  private readonly queue: RequestQueue;
  private readonly identities: Identities;
  private readonly fallbacks: Fallbacks;
  private readonly writeListeners = new Set<() => void>();
  /** The actions that this host of our Python code leaves to a fallback, as the engine does those of a window. */
  private readonly missing = new Set<ActionName>();
  private lastReply = 0;
  private shouldChoose = true;
  private choosing?: Promise<void>;

  constructor(
    private readonly link: AnkiLink,
    private readonly settings: Settings,
  ) {
    this.revisions = new Revisions(link);
    this.queue = new RequestQueue(this.revisions, settings.ankiTimeoutMs);
    this.identities = new Identities(settings);
    this.temporaryDecks = new TemporaryDecks(this, settings);
    this.otherDevices = new OtherDevices(this, link, settings);
    this.fallbacks = allFallbacks(this.temporaryDecks);
  }

  get address(): string {
    return this.link.address;
  }

  get addon(): AddonVersions | undefined {
    return this.link.addon;
  }

  get lockName(): string {
    return this.settings.collection ? this.link.address : 'desktop';
  }

  async identify(): Promise<string> {
    const [path, types] = await Promise.all([this.call('getMediaDirPath'), this.call('modelNamesAndIds')]);
    return this.identities.nameOf(path, Object.values(types));
  }

  /** The next write that may overwrite something waits for each of these. */
  get gates(): Set<Gate> {
    return this.queue.gates;
  }

  /**
   * For a write that is decided by a look at the collection. If that no longer holds as its first overwrite is sent,
   * both start over.
   */
  lookAndWrite<T, R>(look: () => Promise<T>, write: (found: T) => Promise<R>): Promise<R> {
    return new LastLook(this.queue, this.revisions, look).before(write);
  }

  async beforeWriting(syncFirst?: SyncFirst): Promise<void> {
    await this.otherDevices.beforeWrite(syncFirst);
    await this.temporaryDecks.tidyUp();
  }

  async beforePreview(syncFirst?: SyncFirst): Promise<void> {
    await this.chooseLink();
    await this.otherDevices.beforePreview(syncFirst);
  }

  async beforeStudying(): Promise<void> {
    await this.chooseLink();
    await this.otherDevices.beforeStudy();
  }

  async asOneWrite<T>(work: () => Promise<T>): Promise<T> {
    await this.chooseLink();
    this.otherDevices.isWriting = true;
    return this.link.asOneWrite(work).finally(() => (this.otherDevices.isWriting = false));
  }

  /** Anki may have started or stopped since the last tool call, so the next action looks for it first. */
  lookAgain(): void {
    this.shouldChoose = true;
  }

  onApplicationBootstrap(): void {
    if (!this.settings.readOnly) void this.temporaryDecks.tidyUp();
  }

  onApplicationShutdown(): Promise<void> {
    return this.temporaryDecks.tidying;
  }

  activity(): string | undefined {
    return this.link.activity();
  }

  takeNotice(audience: Audience = 'model'): string | undefined {
    return (
      this.link.takeNotice?.(audience) ??
      this.otherDevices.takeNotice(audience) ??
      (audience === 'model' ? this.temporaryDecks.takeNotice() : undefined)
    );
  }

  /**
   * Runs one action. Calls made in the same tick, as under `Promise.all`, share a request and run in order;
   * a fallback's later steps follow them. Throws `AnkiError` when Anki refuses, and `LostReplyError` when
   * a write may or may not have happened.
   */
  async call<A extends ActionName>(action: A, ...[params]: ParamsArgument<A>): Promise<ResultOf<A>> {
    // Every call waits for the same promise, so that none overtakes another.
    const choosing = this.chooseLink();
    if (choosing) await choosing;
    const send = (): Promise<ResultOf<A>> => this.send(action, params);
    const fallback = this.fallbacks[action];
    // That refusal writes nothing and discards the study queue that caused it, so one more try is safe.
    if (!fallback) return send().catch(onAnkiError('notAtTop', send));

    if (Date.now() - this.lastReply > CONNECTION_IDLE_MS) this.missing.clear();
    try {
      if (this.link.hasOurActions && !this.missing.has(action)) return await send();
    } catch (error) {
      if (!isAnkiError(error, 'unsupported')) throw error;
      this.missing.add(action);
    }
    return fallback(this, params as ParamsOf<A>);
  }

  async isRewrite(): Promise<boolean> {
    await this.chooseLink();
    return !this.link.hasOurActions && (await this.call('ankiConnectRelease')) === 'rewrite';
  }

  /** Calls `listener` just after each write is issued, in time for its reads to share that request. Returns a stop. */
  afterEachWrite(listener: () => void): () => void {
    this.writeListeners.add(listener);
    return () => this.writeListeners.delete(listener);
  }

  private chooseLink(): Promise<void> | undefined {
    if (this.shouldChoose) {
      this.choosing ??= this.link.choose?.().then((isAnother) => {
        if (isAnother) this.missing.clear();
        this.choosing = undefined;
      });
    }
    this.shouldChoose = false;
    return this.choosing;
  }

  private async send<A extends ActionName>(name: A, params: unknown): Promise<ResultOf<A>> {
    const action: Action = ACTIONS[name];
    if (action.writes) {
      this.writesSent++;
      this.writeListeners.forEach((listener) => queueMicrotask(listener));
    }
    const call = { action: name, params: action.sent?.(params) ?? (params as object | undefined) };
    if (action.writes) this.lastWrite = call;
    const {
      result,
      error,
      seemsRewrite = false,
    } = await this.queue.add(call, action).catch((failure: unknown) => {
      this.missing.clear();
      throw failure;
    });
    this.lastReply = Date.now();
    this.seemsRewrite = seemsRewrite;
    if (error !== null) throw new AnkiError(error);
    const parsed = action.result.safeParse(result);
    if (parsed.success) return parsed.data as ResultOf<A>;
    const problem = parsed.error.issues[0];
    throw new UnavailableError(
      `Anki's reply to ${name} was not as expected (${problem?.path.join('.') || 'result'}: ${problem?.message}). ` +
        `Update Anki and the AnkiConnect add-on.${action.writes ? ' The change may have been made.' : ''}`,
    );
  }
}
