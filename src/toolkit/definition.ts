import type { ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Audience, Capability, Source, SyncFirst } from '../collection';
import type { Toolset } from '../config/variables';
import type { Pace } from './pace';
import type { PageName } from './pages';
import type { Paged, Pager } from './paging';
import type { Plan } from './plan';
import type { Reply } from './reply';
import { prose } from './schemas';

/** What a tool does to the user's data. It decides the annotations and the read-only rule. */
export const EFFECTS = {
  read: { inReadOnlyMode: true, writes: false, destructive: false },
  screen: { inReadOnlyMode: true, writes: false, destructive: false },
  study: { inReadOnlyMode: true, writes: true, destructive: false },
  undo: { inReadOnlyMode: true, writes: true, destructive: true },
  add: { inReadOnlyMode: false, writes: true, destructive: false },
  change: { inReadOnlyMode: false, writes: true, destructive: true },
  delete: { inReadOnlyMode: false, writes: true, destructive: true },
} as const;
export type Effect = keyof typeof EFFECTS;

interface Traits {
  name: string;
  title: string;
  /** What it does, when to choose it, and the one trap. */
  description: string;
  effect: Effect;
  /** A second, identical write changes nothing more. */
  idempotent?: boolean;
  /** It may contact other computers. */
  openWorld?: boolean;
  /** What a collection must have for it. Without this, it serves Anki and the store alike. */
  needs?: Capability;
  /** It works on no collection, or finds its own, so it takes no `source`. */
  isSourceless?: boolean;
  /** The source that some of its arguments stand for. */
  impliedSource?(input: Record<string, unknown>): Source | undefined;
  /** When something has changed just before its write, it plans again in place of failing. */
  startsOver?: boolean;
  /** When its plan waits for the work of other devices. By default, always. */
  syncFirst?: SyncFirst;
  /** Why `undo_change` cannot reverse it. Every other writing tool returns a `changeId`. */
  unrecorded?: string;
  /** The toolsets that list it, where they are not its feature's. */
  toolsets?: readonly Toolset[];
  /** Who reads its results. By default, the model. */
  audience?: Audience;
  /** It asks cards or rates them, so the rule on answers must reach the model. */
  quizzes?: boolean;
  /** It gives stored values that a program may copy or write back. One that is over the budget is sent whole, unless the host would cut it. */
  isVerbatim?: boolean;
  /** What a host with MCP Apps shows beside its result. */
  page?: PageName;
  meta?: Record<string, unknown>;
}

export interface ToolDefinition<
  I extends z.ZodType = z.ZodType,
  O extends z.ZodType = z.ZodType,
> extends Traits {
  input: I;
  output: O;
}

export type Input<T extends ToolDefinition> = z.output<T['input']>;
export type Output<T extends ToolDefinition> = z.input<T['output']>;

export function defineTool<I extends z.ZodRawShape, O extends z.ZodRawShape>(
  tool: Traits & { input: I; output: O },
): ToolDefinition<z.ZodObject<I>, z.ZodObject<O>> {
  return { ...tool, input: z.object(tool.input), output: z.object(tool.output) };
}

const undoable = { changeId: z.string().optional(), warning: prose };

/** For a tool that returns a plan. It gets the argument and the result keys that `Writer` looks after. */
export function defineWrite<I extends z.ZodRawShape, O extends z.ZodRawShape>(
  tool: Traits & { input: I; output: O },
): ToolDefinition<z.ZodObject<I>, z.ZodObject<O & typeof undoable>> {
  const dryRun = z.boolean().optional();
  const output = { ...tool.output, dryRun, ...(tool.unrecorded ? {} : undoable) } as O & typeof undoable;
  return defineTool({ ...tool, input: { ...tool.input, dry_run: dryRun }, output });
}

export type PageOf<T extends ToolDefinition> = Paged<Output<T>>;

export type PlanOf<T extends ToolDefinition> = Plan<Output<T> & object>;

/** A tool either runs, or returns a plan. Every tool that changes content or scheduling does the latter. */
export type ToolHandler<T extends ToolDefinition = ToolDefinition> =
  | {
      run(
        input: Input<T>,
        pace: Pace,
        pager: Pager,
      ): Promise<Output<T> | Reply<Output<T>> | Paged<Output<T>>>;
    }
  | {
      /** Slow reading, done before the lock is taken so that it holds up no other write. `plan` gets its result. */
      prepare?(input: Input<T>, pace: Pace): Promise<unknown>;
      plan(input: Input<T>, pace: Pace, prepared: unknown): PlanOf<T> | Promise<PlanOf<T>>;
      /** The collections that it writes to, where that is not just its own. */
      writesTo?(input: Input<T>): Promise<readonly Source[]>;
    };

export function annotationsOf({ title, effect, idempotent, openWorld }: ToolDefinition): ToolAnnotations {
  return {
    title,
    readOnlyHint: effect === 'read',
    destructiveHint: EFFECTS[effect].destructive,
    idempotentHint: idempotent ?? !EFFECTS[effect].writes,
    openWorldHint: openWorld ?? false,
  };
}
