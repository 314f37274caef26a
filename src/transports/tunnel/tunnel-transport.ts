import { asStudyingOnly } from '../../config/read-only';
import type { ServerFactory, Transport } from '../../mcp/protocol';
import { createFetchHandler, type FetchHandler } from '../fetch-handler';
import { answer } from './answer';
import type { RequestFrame } from './frames';
import { failure, type Reply } from './messages';

/** Answers relayed requests just as HTTP mode answers its own. */
export class TunnelTransport implements Transport {
  private readonly underWay = new Set<Promise<Reply>>();
  private handler?: FetchHandler;

  start(serverFor: ServerFactory): void {
    this.handler = createFetchHandler(serverFor);
  }

  async answer(frame: RequestFrame): Promise<Reply> {
    if (!this.handler) return failure('offline', 'ankimcp is stopping on the computer, so nothing was done.');
    const { fetch } = this.handler;
    const reply = frame.studyingOnly ? asStudyingOnly(() => answer(frame, fetch)) : answer(frame, fetch);
    this.underWay.add(reply);
    return reply.finally(() => this.underWay.delete(reply));
  }

  async close(): Promise<void> {
    const { handler } = this;
    this.handler = undefined;
    await Promise.all(this.underWay);
    await handler?.close();
  }
}
