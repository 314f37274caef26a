import { chunk } from 'es-toolkit';
import { z } from 'zod';
import type { Settings } from '../../../../config/settings';
import { ConfigError, InputError, LostReplyError, messageOf, UnavailableError } from '../../../../errors';
import type { Audience } from '../../../collection';
import type { Call, Outcome } from '../../../requests/link';
import { AnkiLink, CONNECTION_IDLE_MS } from '../link';
import { type HttpReply, post, TimeoutError } from './post';
import { WaitingSync } from './waiting-sync';

const NOTE_EDITS = ['updateNoteFields', 'addTags', 'removeTags', 'replaceTags'];
const DECK_KNOWN_MS = 200;
/** Outside `multi`, the rewrite answers these before Anki has tried them. */
const NEVER_ALONE = ['sync', 'guiAddCards', 'guiUndo'];
/** No release has this action. The link answers it. */
const RELEASE = 'ankiConnectRelease';
const SIGN_OF_LIFE_MS = 1000;
/** Release 26.10 takes 100 actions in a `multi`, and we may add one of our own. */
const REWRITE_TAKES = 99;

const envelope = z.object({ result: z.unknown(), error: z.string().nullable() });

const firstDeck = (deckNames?: Outcome): string | undefined =>
  z.array(z.string()).safeParse(deckNames?.result).data?.[0];

/** The rewrite fails on a filtered deck, which has no options. Python words that error. */
function evened({ action }: Call, outcome: Outcome): Outcome {
  const isFiltered = action === 'getDeckConfig' && /(?<!^')NoneType/.test(outcome.error ?? '');
  return isFiltered ? { ...outcome, result: { dyn: 1 }, error: null } : outcome;
}

/** Desktop Anki, through the AnkiConnect add-on. */
export class ConnectLink extends AnkiLink {
  private readonly url: URL;
  readonly address: string;
  readonly hasOurActions = false;
  /** A deck that the previous request saw. */
  private knownDeck?: { name?: string; time: number };
  private release?: 'old' | 'rewrite';
  /** Going by the last reply, which spares a request that asks. */
  private seemsRewrite?: boolean;
  private lastReply = 0;
  private readonly sync: WaitingSync;

  constructor(private readonly settings: Settings) {
    super();
    this.url = new URL(settings.ankiConnectUrl);
    this.address = this.url.origin;
    this.sync = new WaitingSync(settings.ankiTimeoutMs);
  }

  override takeNotice(audience: Audience): string | undefined {
    if (audience !== 'model') return undefined;
    const { notice } = this.sync;
    this.sync.notice = undefined;
    return notice;
  }

  async send(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    await this.sync.requireFinished();
    const names = calls.map(({ action }) => action);
    if (Date.now() - this.lastReply > CONNECTION_IDLE_MS) this.release = this.seemsRewrite = undefined;
    const mayBeTooMany = calls.length > REWRITE_TAKES && this.seemsRewrite !== false;
    if (names.includes(RELEASE) || names.includes('sync') || mayBeTooMany)
      this.release ??= await this.findRelease();

    const others = calls.filter(({ action }) => action !== RELEASE);
    const sending = this.sendInParts(others, timeoutMs);
    const mayAskUser = names.includes('sync') && this.release === 'rewrite';
    const outcomes = await (mayAskUser ? this.sync.follow(sending) : sending).catch((error: unknown) =>
      this.explain(error),
    );
    this.lastReply = Date.now();
    return calls.map((call) =>
      call.action === RELEASE
        ? { result: this.release, error: null, seemsRewrite: this.release === 'rewrite' }
        : evened(call, outcomes.shift() as Outcome),
    );
  }

  /** All releases report version 6, but only the rewrite speaks JSON-RPC. It answers even an unknown method in kind. */
  private async findRelease(): Promise<'old' | 'rewrite'> {
    const url = new URL(this.url);
    url.pathname = url.pathname.replace(/\/?$/, '/api/v1');
    const question = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'version' });
    const { status, body } = await post(url, question, this.settings.ankiTimeoutMs).catch(
      (error: unknown) => {
        // The calls that wait for this have not left.
        throw error instanceof LostReplyError ? new UnavailableError(error.message) : error;
      },
    );
    return status === 401 || /"jsonrpc"\s*:/.test(body) ? 'rewrite' : 'old';
  }

  /** During a sync the rewrite holds calls back, but still answers `version`. A frozen Anki does not. */
  private async explain(error: unknown): Promise<never> {
    this.release = this.seemsRewrite = undefined;
    if (!(error instanceof TimeoutError)) throw error;
    const isAlive = await this.exchange([{ action: 'version' }], SIGN_OF_LIFE_MS).catch(() => false);
    if (!isAlive) throw error;
    throw new LostReplyError(
      `Anki's reply did not arrive (${error.waited}). Anki is running but busy, most likely syncing. Try again when it has finished, or raise ANKI_CONNECT_TIMEOUT.`,
    );
  }

  /** The rewrite lets other requests in between the actions of one anyway, so parts are no less safe. */
  private async sendInParts(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const part of chunk(calls, this.release === 'rewrite' ? REWRITE_TAKES : calls.length || 1)) {
      const replies = await this.sendAll(part, timeoutMs).catch((error: unknown) => {
        // The earlier parts have run.
        throw outcomes.length === 0 || error instanceof LostReplyError
          ? error
          : new LostReplyError(messageOf(error));
      });
      for (const reply of replies) outcomes.push(reply);
    }
    return outcomes;
  }

  private async sendAll(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const has = (actions: string[]): boolean => calls.some(({ action }) => actions.includes(action));
    if (has(NOTE_EDITS)) return this.sendEdits(calls, timeoutMs);
    this.knownDeck = undefined;
    if (!has(['notesInfo'])) return this.exchange(calls, timeoutMs);

    // An edit often follows, and is spared a request.
    const outcomes = await this.exchange([...calls, { action: 'deckNames' }], timeoutMs);
    this.knownDeck = { name: firstDeck(outcomes.pop()), time: Date.now() };
    return outcomes;
  }

  /**
   * With the old add-on, an open editor saves its stale copy of a note over our edit. Creating a deck that
   * exists changes nothing, and makes editors reload if it comes in the same request.
   */
  private async sendEdits(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const { name, time = 0 } = this.knownDeck ?? {};
    this.knownDeck = undefined;
    const deck =
      Date.now() - time < DECK_KNOWN_MS
        ? name
        : firstDeck((await this.exchange([{ action: 'deckNames' }], this.settings.ankiTimeoutMs))[0]);
    const reload = deck === undefined ? [] : [{ action: 'createDeck', params: { deck } }];
    return (await this.exchange([...calls, ...reload], timeoutMs)).slice(0, calls.length);
  }

  private async exchange(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
    const actions = calls.map((call) => this.signed(call));
    const alone = calls.length === 1 && !NEVER_ALONE.includes(calls[0]?.action ?? '');
    const request = alone ? actions[0] : this.signed({ action: 'multi', params: { actions } });
    const reply = await post(this.url, JSON.stringify(request), timeoutMs);
    const seemsRewrite = this.release ? this.release === 'rewrite' : reply.saysClose;
    this.seemsRewrite = seemsRewrite;
    const outcome = { ...this.outcomeOf(this.decode(reply)), seemsRewrite };

    if (alone || outcome.error !== null) return calls.map(() => outcome);
    if (!Array.isArray(outcome.result) || outcome.result.length !== calls.length)
      throw this.notAnki('an odd batch');
    return outcome.result.map((item) => ({ ...this.outcomeOf(item), seemsRewrite }));
  }

  private signed(call: Call): object {
    return { ...call, version: this.settings.ankiConnectVersion, key: this.settings.ankiConnectKey };
  }

  private decode({ status, body }: HttpReply): unknown {
    if (status === 413)
      throw new InputError('The request is too large for the AnkiConnect add-on. Send less at once.');
    if (status >= 500) throw new LostReplyError(`${this.address} answered with HTTP ${status}.`);
    if (status !== 200) throw this.notAnki(`HTTP ${status}`);
    try {
      return JSON.parse(body);
    } catch {
      throw this.notAnki('something other than JSON');
    }
  }

  private outcomeOf(reply: unknown): Outcome {
    const parsed = envelope.safeParse(reply);
    if (parsed.success) return parsed.data;
    // Up to version 4 of the API, only failures come in an envelope.
    if (this.settings.ankiConnectVersion <= 4) return { result: reply, error: null };
    throw this.notAnki('JSON of another shape');
  }

  private notAnki(what: string): ConfigError {
    return new ConfigError(
      `${this.address} answered with ${what}, so it does not seem to be the AnkiConnect add-on. ` +
        'Check ANKI_CONNECT_URL, and that no other program uses that port.',
    );
  }
}
