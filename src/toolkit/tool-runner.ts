import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { Global, Injectable, Logger, Module } from '@nestjs/common';
import type { McpContext } from '@rekog/mcp-nest';
import { Collections, notInStore, type Source } from '../collection';
import type { Host } from '../config/hosts';
import { Settings } from '../config/settings';
import { AnkimcpError, codeOf, InputError, messageOf, NoAnkiError } from '../errors';
import { refuseHeapedMarks } from '../watchdog';
import { quote, sentences, shortened } from '../wording';
import { callerOf } from './caller';
import { ANY_CUT_MARK } from './cutting';
import { EFFECTS, type ToolDefinition } from './definition';
import { askingForFolders } from './folder-dialog';
import { Locks } from './locks';
import { Pace } from './pace';
import type { Plan } from './plan';
import { Progress } from './progress';
import { errorResult } from './reply';
import { Results } from './results';
import { SourceChoice } from './source';
import type { ListedTool } from './tool';
import { Writer } from './writer';

/** What happens around every tool: progress, the writer for those that write, the result and errors. */
@Injectable()
export class ToolRunner {
  private readonly logger = new Logger(ToolRunner.name);
  private readonly running = new Set<Promise<unknown>>();

  constructor(
    private readonly settings: Settings,
    private readonly collections: Collections,
    private readonly choice: SourceChoice,
    private readonly writer: Writer,
    private readonly results: Results,
  ) {}

  async run(
    listed: ListedTool,
    input: object,
    context: McpContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const tool = listed.definition;
    const { host } = callerOf(context);
    const started = Date.now();
    const request = (context.getArgByIndex(4) as ServerContext).mcpReq;
    const progress = new Progress(request, tool.title, () => this.collections.activity());
    this.collections.lookAgain();
    const outcome = askingForFolders(context, this.settings, () =>
      this.carryOut(listed, input, host, new Pace(progress.report, request.signal)),
    );
    this.running.add(outcome);
    try {
      const result = await outcome;
      if (isInputRequiredResult(result)) return result;
      const notice = sentences(
        this.collections.takeNotice(tool.audience),
        !tool.audience && this.choice.takeNotice(),
      );
      return this.results.of(result, tool, host, notice);
    } catch (error) {
      const advice = error instanceof NoAnkiError && (await this.choice.adviceFor(listed));
      // A character takes up to three bytes.
      const text = [shortened(this.explain(tool, error), host.resultBytes / 4), advice]
        .filter(Boolean)
        .join(' ');
      return errorResult(this.settings.jsonErrors ? JSON.stringify({ success: false, error: text }) : text);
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

  private async carryOut(listed: ListedTool, given: object, host: Host, pace: Pace): Promise<unknown> {
    const tool = listed.definition;
    const strings = stringsIn(given);
    strings.forEach(refuseHeapedMarks);
    if (tool.effect === 'change') strings.forEach(refuseCutText);
    const { source: asked, dry_run: dryRun, ...input } = given as { source?: Source; dry_run?: boolean };
    const source = await this.sourceFor(listed, asked ?? tool.impliedSource?.(input));
    const handler = await this.collections.resolve(listed.type, source);
    const own = tool.isSourceless ? [] : [source];
    if ('run' in handler) {
      const run = (): Promise<unknown> => handler.run(input, pace, this.results.pagerFor(tool, given, host));
      return EFFECTS[tool.effect].writes ? this.writer.inTurn({ ...tool, sources: own, pace }, run) : run();
    }
    const order = { ...tool, sources: (await handler.writesTo?.(input)) ?? own, pace, dryRun };
    if (!dryRun) this.writer.checkAllowed(order);
    const prepared = await handler.prepare?.(input, pace);
    let plan: Plan<object> | undefined;
    const result = await this.writer.write(
      order,
      async () => (plan = await handler.plan(input, pace, prepared)),
    );
    return plan?.reply?.(result) ?? result;
  }

  private async sourceFor({ definition, sources }: ListedTool, asked?: Source): Promise<Source> {
    const { name, needs, isSourceless } = definition;
    if (isSourceless) return 'anki';
    const source = await this.choice.choose(asked, sources);
    if (needs && !this.collections.get(source).can(needs)) throw notInStore(`the tool ${quote(name)}`);
    return source;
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

/** Written back, a text that a result had cut would lose its end. */
function refuseCutText(text: string): void {
  const mark = ANY_CUT_MARK.exec(text)?.[0];
  if (mark)
    throw new InputError(
      `Nothing was changed: a value has the mark ${quote(mark)}, so it is only a part. Read all of it first.`,
    );
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

@Global()
@Module({
  providers: [ToolRunner, SourceChoice, Writer, Locks, Results],
  exports: [ToolRunner, SourceChoice, Writer, Results],
})
export class ToolkitModule {}
