import { isInputRequiredResult } from '@modelcontextprotocol/server';
import type { CallToolResult, InputRequiredResult, ServerContext } from '@modelcontextprotocol/server';
import { Global, Injectable, Logger, Module } from '@nestjs/common';
import type { McpContext } from '@rekog/mcp-nest';
import { AnkiClient } from '../anki';
import { Settings } from '../config/settings';
import { AnkimcpError, codeOf, messageOf } from '../errors';
import { refuseHeapedMarks } from '../watchdog';
import { EFFECTS, type ToolDefinition, type ToolHandler } from './definition';
import { askingForFolders } from './folder-dialog';
import { Locks } from './locks';
import { Pace } from './pace';
import type { Plan } from './plan';
import { Progress } from './progress';
import { errorResult, successResult, withNotice } from './reply';
import { Writer } from './writer';

type Adviser = (tool: ToolDefinition, error: unknown) => Promise<string | undefined>;

/** What happens around every tool: progress, the writer for those that write, the result and errors. */
@Injectable()
export class ToolRunner {
  private readonly logger = new Logger(ToolRunner.name);
  private readonly running = new Set<Promise<unknown>>();
  private advise?: Adviser;

  constructor(
    private readonly settings: Settings,
    private readonly anki: AnkiClient,
    private readonly writer: Writer,
  ) {}

  async run(
    tool: ToolDefinition,
    handler: ToolHandler,
    input: unknown,
    context: McpContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const started = Date.now();
    const request = (context.getArgByIndex(4) as ServerContext).mcpReq;
    const progress = new Progress(request, tool.title, () => this.anki.activity());
    this.anki.lookAgain();
    const outcome = askingForFolders(context, this.settings, () =>
      this.carryOut(tool, handler, input, new Pace(progress.report, request.signal)),
    );
    this.running.add(outcome);
    try {
      const result = await outcome;
      if (isInputRequiredResult(result)) return result;
      return withNotice(successResult(result, tool.output), this.anki.takeNotice(tool.audience));
    } catch (error) {
      const text = [this.explain(tool, error), await this.advise?.(tool, error)].filter(Boolean).join(' ');
      return errorResult(this.settings.jsonErrors ? JSON.stringify({ success: false, error: text }) : text);
    } finally {
      progress.stop();
      this.running.delete(outcome);
      this.logger.debug(`${tool.name} took ${Date.now() - started} ms`);
    }
  }

  /** Lets a feature add to the errors of other features' tools. `adviser` must not throw. */
  adviseWith(adviser: Adviser): void {
    this.advise = adviser;
  }

  /** Resolves when the calls under way have ended. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  private async carryOut(
    tool: ToolDefinition,
    handler: ToolHandler,
    given: unknown,
    pace: Pace,
  ): Promise<unknown> {
    stringsIn(given).forEach(refuseHeapedMarks);
    if ('run' in handler) {
      const run = (): Promise<unknown> => handler.run(given, pace);
      return EFFECTS[tool.effect].writes ? this.writer.inTurn({ ...tool, pace }, run) : run();
    }
    const { dry_run: dryRun, ...input } = given as { dry_run?: boolean };
    const order = { ...tool, places: (await handler.places?.(input)) ?? tool.places, pace, dryRun };
    if (!dryRun) this.writer.checkAllowed(order);
    const prepared = await handler.prepare?.(input, pace);
    let plan: Plan<object> | undefined;
    const result = await this.writer.write(
      order,
      async () => (plan = await handler.plan(input, pace, prepared)),
    );
    return plan?.reply?.(result) ?? result;
  }

  private explain(tool: ToolDefinition, error: unknown): string {
    if (error instanceof AnkimcpError) return error.message;
    if (['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '')) {
      return `${tool.name} stopped because a disk is full (${messageOf(error)}). Free some space and try again.`;
    }
    this.logger.error(error);
    const caution = EFFECTS[tool.effect].writes ? ' Check what changed before you try again.' : '';
    return `${tool.name} failed unexpectedly: ${messageOf(error)}. The server's log has the details.${caution}`;
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

@Global()
@Module({ providers: [ToolRunner, Writer, Locks], exports: [ToolRunner, Writer] })
export class ToolkitModule {}
