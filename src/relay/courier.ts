import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../errors';
import {
  failure,
  type Message,
  OUTCOME_UNKNOWN,
  parseMessage,
  type Reply,
} from '../transports/tunnel/messages';
import type { RelayContext } from './context';
import type { Request, Whereabouts } from './link';
import type { Tunnels } from './tunnels';

const RETRY_MS = 200;

const CUT_OFF = failure(
  'offline',
  `The tunnel closed during the call: the computer may be asleep or offline. ${OUTCOME_UNKNOWN}`,
);
const STOPPED = failure('offline', `The relay stopped during the call. ${OUTCOME_UNKNOWN}`);
const TOO_OLD = failure(
  'offline',
  'This assistant may only study, and the program on the computer is too old to hold it to that, so nothing ' +
    'was done. Update ankimcp there, or connect the assistant again and choose "Study and edit".',
);

/** Takes a call to its computer, wherever the tunnel is or moves to. The call runs at most once. */
export class Courier {
  private readonly underWay = new Set<(reply: Reply) => void>();
  private isStopped = false;

  constructor(
    private readonly relay: RelayContext,
    private readonly tunnels: Tunnels,
  ) {}

  async carry(
    accountId: string,
    message: Message,
    terms: Pick<Request, 'headers' | 'studyingOnly'>,
  ): Promise<Reply> {
    const requestId = randomUUID();
    // Some tunnel clients match replies by JSON-RPC id, and two callers may well use the same one.
    const expectsResult = message.method !== undefined && message.id !== undefined && message.id !== null;
    const body = JSON.stringify(expectsResult ? { ...message, id: requestId } : message);
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.underWay.add(resolve);
      void this.deliver(accountId, { requestId, body, ...terms })
        .then(resolve, reject)
        .finally(() => this.underWay.delete(resolve));
    });
    return expectsResult ? withId(reply, requestId, message.id) : reply;
  }

  /** Gives up the calls that are still under way. */
  stop(): void {
    this.isStopped = true;
    for (const resolve of this.underWay) resolve(STOPPED);
  }

  private async deliver(accountId: string, request: Request): Promise<Reply> {
    const { callTimeoutMs, moveMs } = this.relay.limits;
    const deadline = Date.now() + callTimeoutMs;
    let patience = Date.now() + moveMs;
    /** Set once the call may have reached a computer. Only that run of its client knows not to repeat it. */
    let sentTo: string | undefined;

    do {
      let tunnel: Whereabouts | undefined;
      try {
        tunnel = await this.tunnels.locate(accountId);
      } catch (error) {
        if (!sentTo)
          return failure('offline', `${messageOf(error)}, so nothing was done. Try again shortly.`);
      }
      if (!tunnel && !sentTo) break;
      if (tunnel) {
        if (sentTo && tunnel.run !== sentTo) break;
        if (request.studyingOnly && !tunnel.limitsCalls) return TOO_OLD;

        const secondsLeft = Math.ceil((deadline - Date.now()) / 1000);
        const delivery = await this.tunnels.call(
          tunnel,
          request,
          Math.min(callTimeoutMs, secondsLeft * 1000),
        );
        if (typeof delivery === 'object') {
          // "Nothing was done" is true only of this attempt.
          return sentTo && delivery.statusCode === 429 ? CUT_OFF : delivery;
        }
        if (delivery === 'cut' && !sentTo) {
          if (!tunnel.run) return CUT_OFF;
          sentTo = tunnel.run;
          patience = Date.now() + moveMs;
        }
      }
      await sleep(RETRY_MS);
    } while (Date.now() < Math.min(patience, deadline) && !this.isStopped);
    return sentTo ? CUT_OFF : this.offline();
  }

  private offline(): Reply {
    return failure(
      'offline',
      'The computer that has these cards is offline, so nothing was done. ' +
        `Wake it and run: ankimcp --tunnel ${this.relay.url.tunnelUrl}`,
    );
  }
}

function withId({ statusCode, body }: Reply, standIn: string, id: Message['id']): Reply {
  // The stand-in is random, so it can be swapped without parsing what may be a large result.
  const quoted = JSON.stringify(standIn);
  if (body.includes(quoted)) return { statusCode, body: body.replaceAll(quoted, () => JSON.stringify(id)) };

  // A failure may come with no id.
  const message = parseMessage(body);
  if (!message) return failure('internal', `The computer's reply was unreadable. ${OUTCOME_UNKNOWN}`, id);
  return { statusCode, body: JSON.stringify({ ...message, id }) };
}
