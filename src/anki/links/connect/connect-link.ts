import { z } from 'zod';
import type { Settings } from '../../../config/settings';
import { ConfigError, InputError, LostReplyError } from '../../../errors';
import { AnkiLink, type Call, type Outcome } from '../link';
import { type HttpReply, post } from './post';

const NOTE_EDITS = ['updateNoteFields', 'addTags', 'removeTags', 'replaceTags'];
const DECK_KNOWN_MS = 200;

const envelope = z.object({ result: z.unknown(), error: z.string().nullable() });

const firstDeck = (deckNames?: Outcome): string | undefined =>
  z.array(z.string()).safeParse(deckNames?.result).data?.[0];

/** Desktop Anki, through the AnkiConnect add-on. */
export class ConnectLink extends AnkiLink {
  private readonly url: URL;
  readonly address: string;
  readonly hasOurActions = false;
  /** A deck that the previous request saw. */
  private knownDeck?: { name?: string; time: number };

  constructor(private readonly settings: Settings) {
    super();
    this.url = new URL(settings.ankiConnectUrl);
    this.address = this.url.origin;
  }

  async send(calls: Call[], timeoutMs: number): Promise<Outcome[]> {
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
    // Outside `multi`, one release of the add-on answers `sync` before it has finished.
    const alone = calls.length === 1 && calls[0]?.action !== 'sync';
    const request = alone ? actions[0] : this.signed({ action: 'multi', params: { actions } });
    const outcome = this.outcomeOf(this.decode(await post(this.url, JSON.stringify(request), timeoutMs)));

    if (alone || outcome.error !== null) return calls.map(() => outcome);
    if (!Array.isArray(outcome.result) || outcome.result.length !== calls.length)
      throw this.notAnki('an odd batch');
    return outcome.result.map((item) => this.outcomeOf(item));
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
