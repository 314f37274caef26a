import { WebSocket } from 'ws';
import { codeOf } from '../../errors';
import {
  type ClientFrame,
  CloseCode,
  HEARTBEAT_MS,
  MAX_FRAME_BYTES,
  parseRelayFrame,
  type RelayFrame,
  type RequestFrame,
} from './frames';
import type { Reply } from './messages';

export interface Timing {
  /** From dialling to `tunnel_established`. */
  establishMs: number;
  heartbeatMs: number;
  pongMs: number;
}
export const TIMING: Timing = { establishMs: 20_000, heartbeatMs: HEARTBEAT_MS, pongMs: 10_000 };
const GOODBYE_MS = 1000;

export interface ConnectionHandlers {
  answer(frame: RequestFrame): Promise<Reply>;
  onEstablished(publicUrl: string): void;
  onNotice(text: string): void;
}

export interface Ending {
  code: number;
  reason: string;
  wasEstablished: boolean;
}

/** One WebSocket to the relay, from dialling until it closes. */
export class Connection {
  readonly ended: Promise<Ending>;
  private readonly socket: WebSocket;
  private established = false;
  private lastPingAt = 0;
  private deadline: NodeJS.Timeout | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  /** Why this side dropped the socket, which says more than the close code that follows. */
  private verdict: { code?: number; reason: string } | undefined;

  constructor(
    url: string,
    headers: Record<string, string>,
    private readonly handlers: ConnectionHandlers,
    private readonly timing: Timing,
  ) {
    this.socket = new WebSocket(url, { headers, maxPayload: MAX_FRAME_BYTES });
    this.dropAfter(timing.establishMs, 'the relay did not open the tunnel in time');
    this.socket.on('message', (data: Buffer) => this.receive(parseRelayFrame(data.toString())));
    this.socket.on('pong', () => this.established && clearTimeout(this.deadline));
    this.socket.on('error', (error) => this.drop(error.message || String(codeOf(error))));
    this.socket.on('unexpected-response', (_request, { statusCode }) => {
      this.drop(`HTTP ${statusCode}`, statusCode === 401 ? CloseCode.tokenRefused : undefined);
    });
    this.ended = new Promise((resolve) => {
      this.socket.on('close', (code, reason) => {
        clearTimeout(this.deadline);
        clearInterval(this.heartbeat);
        resolve({
          code: this.verdict?.code ?? code,
          reason: this.verdict?.reason ?? (reason.toString() || `close code ${code}`),
          wasEstablished: this.established,
        });
      });
    });
  }

  close(): void {
    if (this.socket.readyState === WebSocket.CLOSED) return;
    this.socket.close(CloseCode.normal);
    this.dropAfter(GOODBYE_MS, 'stopped');
  }

  private receive(frame: RelayFrame | undefined): void {
    switch (frame?.type) {
      case 'tunnel_established':
        return this.establish(frame.url);
      case 'request':
        return void this.respond(frame);
      case 'ping':
        this.lastPingAt = Date.now();
        return this.send({ type: 'pong', timestamp: frame.timestamp });
      case 'error':
        if (frame.code === 'session_expired') return this.drop(frame.message, CloseCode.tokenRevoked);
        return this.handlers.onNotice(`The relay says: ${frame.message} (${frame.code})`);
      case undefined:
        return this.handlers.onNotice('Skipped a message from the relay that this version does not know.');
    }
  }

  private establish(publicUrl: string): void {
    if (this.established) return;
    this.established = true;
    this.lastPingAt = Date.now();
    clearTimeout(this.deadline);
    this.heartbeat = setInterval(() => this.checkPulse(), this.timing.heartbeatMs);
    this.handlers.onEstablished(publicUrl);
  }

  private checkPulse(): void {
    // The wall clock, unlike timers, keeps running while a laptop sleeps.
    if (Date.now() - this.lastPingAt > 2 * this.timing.heartbeatMs) return this.drop('the relay went quiet');
    this.socket.ping();
    this.dropAfter(this.timing.pongMs, 'the relay stopped answering');
  }

  private async respond(frame: RequestFrame): Promise<void> {
    const reply = await this.handlers.answer(frame);
    const headers = { 'content-type': 'application/json', ...reply.headers };
    this.send({ type: 'response', requestId: frame.requestId, ...reply, headers });
  }

  private send(frame: ClientFrame): void {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(frame));
  }

  private dropAfter(ms: number, reason: string): void {
    clearTimeout(this.deadline);
    this.deadline = setTimeout(() => this.drop(reason), ms);
  }

  private drop(reason: string, code?: number): void {
    this.verdict ??= { code, reason };
    this.socket.terminate();
  }
}
