import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import { MAX_RESULT_BYTES, MIB } from '../config/limits';
import { InputError } from '../errors';

interface Extras {
  /** Blocks after the JSON, such as pictures. */
  content?: ContentBlock[];
  /** What the first block holds as JSON, where that is not the data itself. */
  text?: unknown;
  /** For a view, and never shown to the model. */
  meta?: Record<string, unknown>;
}

/** A result with more than data. Most tools return the data alone. */
export class Reply<T> {
  constructor(
    readonly data: T,
    readonly extras: Extras = {},
  ) {}
}

/** Hosts show the model either the text or the structured form, so each is complete. */
export function successResult(returned: unknown, schema: z.ZodType): CallToolResult {
  const { data, extras } = returned instanceof Reply ? (returned as Reply<unknown>) : new Reply(returned);
  const structuredContent = schema.parse(data) as Record<string, unknown>;
  return checkedSize({
    content: [
      { type: 'text', text: JSON.stringify(extras.text ?? structuredContent) },
      ...(extras.content ?? []),
    ],
    structuredContent,
    _meta: extras.meta,
  });
}

function checkedSize(result: CallToolResult): CallToolResult {
  const bytes = Buffer.byteLength(JSON.stringify(result));
  if (bytes <= MAX_RESULT_BYTES) return result;
  throw new InputError(
    `The result would take ${(bytes / MIB).toFixed(1)} MiB, over the limit of ${MAX_RESULT_BYTES / MIB} MiB. ` +
      'Ask for less at once, or open it in Anki.',
  );
}

/** Adds news that is not about this call, such as a failed background sync, to both forms. */
export function withNotice(result: CallToolResult, notice: string | undefined): CallToolResult {
  if (!notice) return result;
  return {
    ...result,
    content: [...result.content, { type: 'text', text: notice }],
    structuredContent: { ...(result.structuredContent as object), notice },
  };
}

export function errorResult(text: string): CallToolResult {
  return { isError: true, content: [{ type: 'text', text }] };
}
