import type { McpContext } from '@rekog/mcp-nest';

const HEARTBEAT_MS = 1000;

export type ReportProgress = (done: number, total: number, message?: string) => void;

/** Progress notifications for one call. A slow call that reports nothing still shows that it is alive. */
export class Progress {
  private last: { progress: number; total?: number; message?: string } = { progress: 0 };
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly context: McpContext,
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
    // The protocol wants every value above the one before.
    this.last = { ...update, progress: Math.max(update.progress, this.last.progress + 0.001) };
    // A caller that has gone must not fail the work.
    this.context.reportProgress({ ...this.last, message }).catch(() => undefined);
  }
}
