import { WebSocket } from 'ws';
import { parseClientFrame, type RelayFrame, type RequestFrame } from '../transports/tunnel/frames';
import type { Introduction } from '../transports/tunnel/introduction';
import { failure, OUTCOME_UNKNOWN, type Reply } from '../transports/tunnel/messages';
import type { Unanswered } from './cluster/bus';
import type { Limits } from './limits';

/** Lets the computer's own timeout, which knows more, arrive before ours. */
const TIMEOUT_MARGIN_MS = 5000;
const MAX_MISSED_PINGS = 2;

/** What any relay may know of an open tunnel. */
export interface Whereabouts extends Omit<Introduction, 'name'> {
  id: string;
  relayId: string;
  accountId: string;
  /** The login that opened it. */
  grantId: string;
  openedAt: number;
}

export type Request = Pick<RequestFrame, 'requestId' | 'headers' | 'body' | 'studyingOnly'>;
export type Delivery = Reply | Unanswered;

/** The open tunnel to one account's computer. */
export class Link {
  private readonly pending = new Map<string, { outcome: Promise<Delivery>; settle(to: Delivery): void }>();
  private takesCalls = false;
  private missedPings = 0;
  private probeDeadline: NodeJS.Timeout | undefined;

  constructor(
    private readonly socket: WebSocket,
    readonly whereabouts: Whereabouts,
    private readonly limits: Pick<Limits, 'callsInFlight' | 'probeMs'>,
  ) {
    socket.on('message', (data: Buffer) => this.receive(data.toString()));
    socket.on('pong', () => clearTimeout(this.probeDeadline));
    socket.on('close', () => this.cutPending());
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  establish(publicUrl: string): void {
    this.takesCalls = true;
    this.send({ type: 'tunnel_established', url: publicUrl });
  }

  /** Sends a request to the computer, and gives its reply. */
  call(request: Request, timeoutMs: number): Promise<Delivery> | Delivery {
    const { requestId } = request;
    const underWay = this.pending.get(requestId);
    if (underWay) return underWay.outcome;
    if (!this.takesCalls || !this.isOpen) return 'absent';
    if (this.pending.size >= this.limits.callsInFlight) return tooMany(this.limits);
    if (this.pending.size === 0) this.probe();

    let resolve: (delivery: Delivery) => void;
    const outcome = new Promise<Delivery>((resolver) => (resolve = resolver));
    const timer = setTimeout(() => {
      settle(failure('timeout', `The computer did not answer in ${timeoutMs / 1000} s. ${OUTCOME_UNKNOWN}`));
    }, timeoutMs);
    const settle = (delivery: Delivery): void => {
      clearTimeout(timer);
      this.pending.delete(requestId);
      resolve(delivery);
    };
    this.pending.set(requestId, { outcome, settle });
    this.send({
      type: 'request',
      method: 'POST',
      path: `/${this.whereabouts.accountId}`,
      ...request,
      timeoutMs: Math.max(timeoutMs - TIMEOUT_MARGIN_MS, 1),
      repeatable: true,
    });
    return outcome;
  }

  /** Takes no more calls, and resolves when those under way have ended. */
  async drain(): Promise<void> {
    this.takesCalls = false;
    await Promise.all([...this.pending.values()].map(({ outcome }) => outcome));
  }

  /** Drops a computer that has gone silent, as one that sleeps does. */
  ping(): void {
    if (this.missedPings++ >= MAX_MISSED_PINGS) return this.socket.terminate();
    this.send({ type: 'ping', timestamp: Date.now() });
  }

  close(code: number, reason: string): void {
    this.socket.close(code, reason);
    // A computer that is gone never finishes the closing handshake, and callers should not wait for it.
    this.cutPending();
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
    if (frame?.type !== 'response') return;
    this.pending.get(frame.requestId)?.settle({ statusCode: frame.statusCode, body: frame.body });
  }

  private cutPending(): void {
    for (const call of this.pending.values()) call.settle('cut');
  }

  private send(frame: RelayFrame): void {
    this.socket.send(JSON.stringify(frame));
  }
}

export function tooMany({ callsInFlight }: Pick<Limits, 'callsInFlight'>): Reply {
  return failure('busy', `${callsInFlight} calls are already running. Nothing was done; try again shortly.`);
}
