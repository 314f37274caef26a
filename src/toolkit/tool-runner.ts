import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { Injectable, Logger } from '@nestjs/common';
import type { McpContext } from '@rekog/mcp-nest';
import { Mutex } from 'async-mutex';
import { AnkiClient } from '../anki/client/anki-client';
import { Settings } from '../config/settings';
import { AnkimcpError, ConfigError, messageOf, UnavailableError } from '../errors';
import { EFFECTS, type ToolDefinition } from './definition';
import { Progress, type ReportProgress } from './progress';
import { errorResult, successResult, withNotice } from './reply';

/** The second argument of a tool's `run`. */
export interface ToolCall {
  progress: ReportProgress;
  /** Fires when the caller gives up. */
  signal: AbortSignal;
}

type Work = (call: ToolCall) => unknown;

/** What happens around every tool: the read-only gate, taking turns, progress, the result and errors. */
@Injectable()
export class ToolRunner {
  private readonly logger = new Logger(ToolRunner.name);
  private readonly writing = new Mutex();
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    private readonly settings: Settings,
    private readonly anki: AnkiClient,
  ) {}

  async run(tool: ToolDefinition, context: McpContext, work: Work): Promise<CallToolResult> {
    const started = Date.now();
    const request = (context.getArgByIndex(4) as ServerContext).mcpReq;
    const progress = new Progress(request, tool.title, () => this.anki.activity());
    const outcome = this.admit(tool, { progress: progress.report, signal: request.signal }, work);
    this.running.add(outcome);
    try {
      return withNotice(successResult(await outcome, tool.output), this.anki.takeNotice());
    } catch (error) {
      return errorResult(this.explain(tool, error));
    } finally {
      progress.stop();
      this.running.delete(outcome);
      this.logger.debug(`${tool.name} took ${Date.now() - started} ms`);
    }
  }

  /** Resolves when the calls under way have ended. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  private async admit(tool: ToolDefinition, call: ToolCall, work: Work): Promise<unknown> {
    const effect = EFFECTS[tool.effect];
    if (this.settings.readOnly && !effect.inReadOnlyMode) {
      throw new ConfigError(
        `${tool.name} is refused: the server is in read-only mode. To allow changes, restart it without --read-only (READ_ONLY).`,
      );
    }
    if (!effect.writes || tool.concurrent) return work(call);
    return this.writing.runExclusive(() => {
      if (call.signal.aborted) throw new UnavailableError('The call was cancelled before it began.');
      return work(call);
    });
  }

  private explain(tool: ToolDefinition, error: unknown): string {
    if (error instanceof AnkimcpError) return error.message;
    this.logger.error(error);
    const caution = EFFECTS[tool.effect].writes ? ' Check what changed before you try again.' : '';
    return `${tool.name} failed unexpectedly: ${messageOf(error)}. The server's log has the details.${caution}`;
  }
}
