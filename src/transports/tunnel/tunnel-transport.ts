import type { McpTransport, McpTransportContext } from '@rekog/mcp-nest';
import { asStudyingOnly } from '../../config/read-only';
import { createFetchHandler, type FetchHandler } from '../fetch-handler';
import { answer } from './answer';
import type { RequestFrame } from './frames';
import { failure, type Reply } from './messages';

/** Answers relayed requests just as HTTP mode answers its own. */
export class TunnelTransport implements McpTransport {
  readonly kind = 'streamable-http';
  private readonly underWay = new Set<Promise<Reply>>();
  private handler?: FetchHandler;

  start(context: McpTransportContext): void {
    this.handler = createFetchHandler(context);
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
