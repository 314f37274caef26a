import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { UnavailableError } from '../../errors';
import { type ActionName, ACTIONS, type ParamsOf, type ResultOf } from '../actions';
import type { Action } from '../actions/action';
import { AnkiError, onAnkiError } from './anki-error';
import { AnkiLink, type Call } from '../links/link';
import { RequestQueue } from './request-queue';

type ParamsArgument<A extends ActionName> = [ParamsOf<A>] extends [void] ? [] : [params: ParamsOf<A>];

@Injectable()
export class AnkiClient {
  private readonly queue: RequestQueue;
  private actions?: Promise<Set<string>>;
  private readonly writeListeners = new Set<() => void>();
  /** How many writes have been issued. A read is still current while this has not grown. */
  writesSent = 0;

  constructor(
    private readonly link: AnkiLink,
    settings: Settings,
  ) {
    this.queue = new RequestQueue(link, settings.ankiTimeoutMs);
  }

  get address(): string {
    return this.link.address;
  }

  activity(): string | undefined {
    return this.link.activity();
  }

  takeNotice(): string | undefined {
    return this.link.takeNotice();
  }

  /**
   * Runs one action. Calls made in the same tick, as under `Promise.all`, share a request and run in order.
   * Throws `AnkiError` when Anki refuses, and `LostReplyError` when a write may or may not have happened.
   */
  async call<A extends ActionName>(action: A, ...[params]: ParamsArgument<A>): Promise<ResultOf<A>> {
    const call = { action, params: params };
    // That refusal writes nothing and discards the study queue that caused it, so one more try is safe.
    const result = await this.send(call, ACTIONS[action]).catch(
      onAnkiError('notAtTop', () => this.send(call, ACTIONS[action])),
    );
    return result as ResultOf<A>;
  }

  /** Whether this link and this release of the add-on offer an action. */
  async supports(action: ActionName): Promise<boolean> {
    this.actions ??= this.call('apiReflect', { scopes: ['actions'] }).then(
      ({ actions }) => new Set(actions),
      (error: unknown) => {
        this.actions = undefined;
        throw error;
      },
    );
    return (await this.actions).has(action);
  }

  /** Calls `listener` just after each write is issued, in time for its reads to share that request. Returns a stop. */
  afterEachWrite(listener: () => void): () => void {
    this.writeListeners.add(listener);
    return () => this.writeListeners.delete(listener);
  }

  private async send(call: Call, action: Action): Promise<unknown> {
    if (action.writes) {
      this.writesSent++;
      this.writeListeners.forEach((listener) => queueMicrotask(listener));
    }
    const { result, error } = await this.queue.add(call, action);
    if (error !== null) throw new AnkiError(error);
    const parsed = action.result.safeParse(result);
    if (parsed.success) return parsed.data;
    const problem = parsed.error.issues[0];
    throw new UnavailableError(
      `Anki's reply to ${call.action} was not as expected (${problem?.path.join('.') || 'result'}: ${problem?.message}). ` +
        `Update Anki and the AnkiConnect add-on.${action.writes ? ' The change may have been made.' : ''}`,
    );
  }
}
