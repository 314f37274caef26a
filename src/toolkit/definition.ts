import type { ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Toolset } from '../config/variables';

/** What a tool does to the user's data. It decides the annotations and the read-only rule. */
export const EFFECTS = {
  read: { inReadOnlyMode: true, writes: false, destructive: false },
  screen: { inReadOnlyMode: true, writes: false, destructive: false },
  study: { inReadOnlyMode: true, writes: true, destructive: false },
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
  /** Writes normally take turns, so that a check still holds when its write lands. This one guards itself. */
  concurrent?: boolean;
  /** Why `undo_change` cannot reverse it. Every other writing tool records in the journal and returns a `changeId`. */
  unrecorded?: string;
  /** The toolsets that list it, where they are not its feature's. */
  toolsets?: readonly Toolset[];
  /** Listed only with desktop Anki, or only with `--collection`. */
  only?: 'desktop' | 'collection';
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

export function annotationsOf({ title, effect, idempotent, openWorld }: ToolDefinition): ToolAnnotations {
  return {
    title,
    readOnlyHint: effect === 'read',
    destructiveHint: EFFECTS[effect].destructive,
    idempotentHint: idempotent ?? !EFFECTS[effect].writes,
    openWorldHint: openWorld ?? false,
  };
}
