import type { ServerContext } from '@modelcontextprotocol/server';

const HEARTBEAT_MS = 1000;

export type ReportProgress = (done: number, total: number, message?: string) => void;

/** Progress notifications for one call. A slow call that reports nothing still shows that it is alive. */
export class Progress {
  private last: { progress: number; total?: number; message?: string } = { progress: 0 };
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly request: ServerContext['mcpReq'],
    title: string,
    activity: () => string | undefined,
  ) {
    this.last.message = `${title}: still working`;
    this.heartbeat = setInterval(() => this.send(this.last, activity()), HEARTBEAT_MS);
  }

  readonly report: ReportProgress = (progress, total, message) => this.send({ progress, total, message });

  stop(): void {
    clearInterval(this.heartbeat);
  }

  private send(update: typeof this.last, message = update.message): void {
    const progressToken = this.request._meta?.progressToken;
    if (progressToken === undefined) return;
    // The protocol wants every value above the one before.
    this.last = { ...update, progress: Math.max(update.progress, this.last.progress + 0.001) };
    // Not through mcp-nest, which drops it for an older client on HTTP. A caller that has gone is no failure.
    const params = { ...this.last, message, progressToken };
    this.request.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  }
}
