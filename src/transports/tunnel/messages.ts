import { z } from 'zod';
import { parseJson } from './frames';

// The JSON-RPC messages that travel in the bodies of frames.

const message = z.looseObject({
  id: z.union([z.string(), z.number()]).nullish(),
  method: z.string().optional(),
  params: z.looseObject({}).optional(),
  error: z.looseObject({ message: z.string() }).optional(),
});
export type Message = z.infer<typeof message>;

/** An HTTP status and the JSON text that goes with it. */
export interface Reply {
  statusCode: number;
  body: string;
  headers?: Record<string, string>;
}

/** The HTTP status and JSON-RPC code of each way that a call can fail outside the MCP server. */
const FAILURES = {
  unreadable: { statusCode: 200, code: -32700 },
  unsupported: { statusCode: 404, code: -32601 },
  timeout: { statusCode: 504, code: -32004 },
  offline: { statusCode: 503, code: -32005 },
  internal: { statusCode: 500, code: -32006 },
  unauthorized: { statusCode: 401, code: -32000 },
  forbidden: { statusCode: 403, code: -32000 },
  wrongMethod: { statusCode: 405, code: -32000 },
  tooLarge: { statusCode: 413, code: -32000 },
  busy: { statusCode: 429, code: -32000 },
} as const;

export const UNREADABLE = 'The body must be one JSON-RPC message. Batches are not supported.';
export const OUTCOME_UNKNOWN = 'It may still have been carried out, so check before repeating a change.';

/** Undefined unless the text is a single JSON-RPC message. */
export function parseMessage(text: string | undefined): Message | undefined {
  return message.safeParse(parseJson(text ?? '')).data;
}

export function failure(kind: keyof typeof FAILURES, text: string, id: Message['id'] = null): Reply {
  const { statusCode, code } = FAILURES[kind];
  return { statusCode, body: JSON.stringify({ jsonrpc: '2.0', id, error: { code, message: text } }) };
}
