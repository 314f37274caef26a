import { existsSync } from 'node:fs';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { sweptTransit } from '../../config/transit';
import { InputError, UnavailableError } from '../../errors';
import type { Action } from '../actions/action';
import type { ArgumentsFor } from '../actions/vocabulary';
import type { AnkiPackage } from '../apkg/anki-package';
import { type Audience, Collection, type Placement, type SyncFirst } from '../collection';
import { isRefusal, onRefusal, Refusal } from '../refusal';
import { ofNoteTypes } from '../search';
import {
  type Anki,
  ANKI_ACTIONS,
  type AnkiAction,
  type AnkiActions,
  type AnkiParams,
  type AnkiResult,
  type Fallbacks,
} from './actions/vocabulary';
import { allFallbacks } from './fallbacks/all';
import { TemporaryDecks } from './fallbacks/temporary-decks';
import { Identities } from './identities';
import { type AddonVersions, AnkiLink, CONNECTION_IDLE_MS } from './links/link';
import { importPackage } from './packages';
import { OtherDevices } from './sync/other-devices';

/** An Anki collection, whichever link leads there. */
@Injectable()
export class AnkiCollection
  extends Collection
  implements Anki, OnApplicationBootstrap, OnApplicationShutdown
{
  readonly noun = 'Anki profile or collection';
  readonly source = 'anki';
  protected readonly capabilities = [
    'windows',
    'sync',
    'filtered decks',
    'editing of note types',
    'media folder',
  ] as const;
  readonly temporaryDecks: TemporaryDecks;
  readonly otherDevices: OtherDevices;
  seemsRewrite = false;
  lastWrite?: Anki['lastWrite'];
  private readonly identities: Identities;
  private readonly fallbacks: Fallbacks;
  /** The actions that this host of our Python code leaves to a fallback, as the engine does those of a window. */
  private readonly missing = new Set<AnkiAction>();
  private lastReply = 0;
  private shouldChoose = true;
  private choosing?: Promise<void>;

  constructor(
    private readonly link: AnkiLink,
    private readonly settings: Settings,
  ) {
    super(link, settings.ankiTimeoutMs);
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

  importPackage(copy: AnkiPackage): Promise<number[]> {
    return importPackage(this, copy);
  }

  restorePackage(copy: AnkiPackage, cards: Placement[], returning: Set<number>): Promise<void> {
    return this.temporaryDecks.restore(copy, cards, returning);
  }

  notesWithFronts(types: number[]): Promise<number[]> {
    return this.call('findNotes', { query: ofNoteTypes(types) });
  }

  cardsContaining(): Promise<number[]> {
    throw new InputError(
      'q searches only the built-in store. For Anki, choose cards with deck_name or query.',
    );
  }

  override async mediaFolder(): Promise<string | undefined> {
    const folder = await this.call('getMediaDirPath');
    return existsSync(folder) ? folder : undefined;
  }

  /** Windows may hide a packaged app's %TEMP% from Anki. */
  override async sharedFolder(): Promise<string | undefined> {
    return process.platform === 'win32' ? sweptTransit(this.settings).catch(() => undefined) : undefined;
  }

  override async beforeWriting(syncFirst?: SyncFirst): Promise<void> {
    await this.otherDevices.beforeWrite(syncFirst);
    await this.temporaryDecks.tidyUp();
  }

  override async beforePreview(syncFirst?: SyncFirst): Promise<void> {
    await this.chooseLink();
    await this.otherDevices.beforePreview(syncFirst);
  }

  override async beforeStudying(): Promise<void> {
    await this.chooseLink();
    await this.otherDevices.beforeStudy();
  }

  override async asOneWrite<T>(work: () => Promise<T>): Promise<T> {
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

  /** A fallback's later steps follow the calls that were made in the same tick. */
  async call<A extends AnkiAction>(
    action: A,
    ...[params]: ArgumentsFor<AnkiActions[A]>
  ): Promise<AnkiResult<A>> {
    // Every call waits for the same promise, so that none overtakes another.
    const choosing = this.chooseLink();
    if (choosing) await choosing;
    const send = (): Promise<AnkiResult<A>> => this.send(action, params);
    const fallback = this.fallbacks[action];
    // That refusal writes nothing and discards the study queue that caused it, so one more try is safe.
    if (!fallback) return send().catch(onRefusal('notAtTop', send));

    if (Date.now() - this.lastReply > CONNECTION_IDLE_MS) this.missing.clear();
    try {
      if (this.link.hasOurActions && !this.missing.has(action)) return await send();
    } catch (error) {
      if (!isRefusal(error, 'unsupported')) throw error;
      this.missing.add(action);
    }
    return fallback(this, params as AnkiParams<A>);
  }

  async isRewrite(): Promise<boolean> {
    await this.chooseLink();
    return !this.link.hasOurActions && (await this.call('ankiConnectRelease')) === 'rewrite';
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

  private async send<A extends AnkiAction>(name: A, params: unknown): Promise<AnkiResult<A>> {
    const action: Action = ANKI_ACTIONS[name];
    const call = { action: name, params: action.sent?.(params) ?? (params as object | undefined) };
    if (action.writes) this.lastWrite = call;
    const {
      result,
      error,
      seemsRewrite = false,
    } = await this.request(call, action).catch((failure: unknown) => {
      this.missing.clear();
      throw failure;
    });
    this.lastReply = Date.now();
    this.seemsRewrite = seemsRewrite;
    if (error !== null) throw new Refusal(error);
    const parsed = action.result.safeParse(result);
    if (parsed.success) return parsed.data as AnkiResult<A>;
    const problem = parsed.error.issues[0];
    throw new UnavailableError(
      `Anki's reply to ${name} was not as expected (${problem?.path.join('.') || 'result'}: ${problem?.message}). ` +
        `Update Anki and the AnkiConnect add-on.${action.writes ? ' The change may have been made.' : ''}`,
    );
  }
}
