import { randomUUID } from 'node:crypto';
import { WebSocket } from 'ws';
import { parseClientFrame, type RelayFrame, type RequestFrame } from '../transports/tunnel/frames';
import {
  failure,
  type Message,
  OUTCOME_UNKNOWN,
  parseMessage,
  type Reply,
} from '../transports/tunnel/messages';
import type { Limits } from './limits';

/** Lets the computer's own timeout, which knows more, arrive before ours. */
const TIMEOUT_MARGIN_MS = 5000;
const MAX_MISSED_PINGS = 2;

/** The open tunnel to one account's computer. */
export class Link {
  private readonly pending = new Map<string, (reply: Reply) => void>();
  private missedPings = 0;
  private probeDeadline: NodeJS.Timeout | undefined;

  constructor(
    private readonly socket: WebSocket,
    /** The login that opened it. */
    readonly grantId: string,
    publicUrl: string,
    private readonly limits: Pick<Limits, 'callTimeoutMs' | 'probeMs'>,
  ) {
    socket.on('message', (data: Buffer) => this.receive(data.toString()));
    socket.on('pong', () => clearTimeout(this.probeDeadline));
    socket.on('close', () => this.failPending());
    this.send({ type: 'tunnel_established', url: publicUrl });
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  /** Sends a message to the computer, once, and gives its reply or a failure. */
  async call(message: Message, request: Pick<RequestFrame, 'path' | 'headers'>): Promise<Reply> {
    const timeoutMs = this.limits.callTimeoutMs;
    if (this.pending.size === 0) this.probe();
    const requestId = randomUUID();
    // Some tunnel clients match replies by JSON-RPC id, and two callers may well use the same one.
    const expectsResult = message.method !== undefined && message.id !== undefined && message.id !== null;
    const body = JSON.stringify(expectsResult ? { ...message, id: requestId } : message);

    const reply = await new Promise<Reply>((resolve) => {
      const timer = setTimeout(() => {
        settle(
          failure('timeout', `The computer did not answer in ${timeoutMs / 1000} s. ${OUTCOME_UNKNOWN}`),
        );
      }, timeoutMs);
      const settle = (outcome: Reply): void => {
        clearTimeout(timer);
        this.pending.delete(requestId);
        resolve(outcome);
      };
      this.pending.set(requestId, settle);
      const allowedMs = Math.max(timeoutMs - TIMEOUT_MARGIN_MS, 1);
      this.send({ type: 'request', requestId, method: 'POST', ...request, body, timeoutMs: allowedMs });
    });
    return expectsResult ? withId(reply, requestId, message.id) : reply;
  }

  /** Drops a computer that has gone silent, as one that sleeps does. */
  ping(): void {
    if (this.missedPings++ >= MAX_MISSED_PINGS) return this.socket.terminate();
    this.send({ type: 'ping', timestamp: Date.now() });
  }

  close(code: number, reason: string): void {
    this.socket.close(code, reason);
    // A computer that is gone never finishes the closing handshake, and callers should not wait for it.
    this.failPending();
  }

  /**
   * Spares a caller the long wait for heartbeats when the computer has just gone to sleep.
   * Only for an idle tunnel, where no large message can hold up the answer.
   */
  private probe(): void {
    clearTimeout(this.probeDeadline);
    this.probeDeadline = setTimeout(() => this.socket.terminate(), this.limits.probeMs).unref();
    this.socket.ping();
  }

  private receive(text: string): void {
    this.missedPings = 0;
    const frame = parseClientFrame(text);
    if (frame?.type === 'response') this.pending.get(frame.requestId)?.(frame);
  }

  private failPending(): void {
    const reply = failure(
      'offline',
      `The tunnel closed during the call: the computer may be asleep or offline. ${OUTCOME_UNKNOWN}`,
    );
    for (const settle of this.pending.values()) settle(reply);
  }

  private send(frame: RelayFrame): void {
    this.socket.send(JSON.stringify(frame));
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
