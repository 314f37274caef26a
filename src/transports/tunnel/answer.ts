import { MAX_MESSAGE_BYTES, MIB } from '../../config/limits';
import { messageOf } from '../../errors';
import { sessionHeaders } from '../session-id';
import type { RequestFrame } from './frames';
import { failure, type Message, OUTCOME_UNKNOWN, parseMessage, type Reply, UNREADABLE } from './messages';

/** Serves one MCP request with a server of its own, which is why overlapping calls cannot cross. */
export type McpFetch = (request: Request) => Promise<Response>;

/** Just under the 30 s that a relay waits unless it says otherwise. */
const DEFAULT_TIMEOUT_MS = 25_000;
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

/** The reply to a relayed request. Never rejects. */
export async function answer(frame: RequestFrame, mcp: McpFetch): Promise<Reply> {
  const message = parseMessage(frame.body);
  if (!message) return failure('unreadable', UNREADABLE);
  if (message.method === 'subscriptions/listen') {
    return failure('unsupported', 'A tunnel cannot carry a stream of notifications.', message.id);
  }

  const timeoutMs = frame.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  let timer: NodeJS.Timeout | undefined;
  // The work goes on after a timeout: stopping a write halfway would be worse.
  const timeout = new Promise<Reply>((resolve) => {
    const text = `The call did not finish within ${timeoutMs / 1000} s. ${OUTCOME_UNKNOWN}`;
    timer = setTimeout(() => resolve(failure('timeout', text, message.id)), timeoutMs);
  });
  try {
    return await Promise.race([serve(frame, message, mcp), timeout]);
  } catch (error) {
    return failure('internal', `The call failed: ${messageOf(error)}. ${OUTCOME_UNKNOWN}`, message.id);
  } finally {
    clearTimeout(timer);
  }
}

async function serve(frame: RequestFrame, message: Message, mcp: McpFetch): Promise<Reply> {
  const headers = headersFor(frame, message);
  const response = await mcp(new Request('http://localhost/', { method: 'POST', headers, body: frame.body }));
  const text = await response.text();
  const body = response.headers.get('content-type')?.startsWith('text/event-stream') ? lastEvent(text) : text;
  if (Buffer.byteLength(body) > MAX_MESSAGE_BYTES) {
    throw new Error(`its result is over the ${MAX_MESSAGE_BYTES / MIB} MiB that a tunnel carries`);
  }
  // Relays expect 200 for a notification too.
  return { statusCode: response.ok ? 200 : response.status, body, headers: sessionHeaders(message) };
}

function headersFor(frame: RequestFrame, message: Message): Headers {
  const headers = new Headers({
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...headersImpliedBy(message),
  });
  for (const [name, value] of Object.entries(frame.headers)) {
    if (/^mcp-[\w-]+$/i.test(name) && /^[ -~]*$/.test(value)) headers.set(name, value);
  }
  return headers;
}

/** Since 2026 MCP repeats parts of the body in headers, and a relay need not pass those on. */
function headersImpliedBy({ method, params }: Message): Record<string, string> {
  const version = (params?._meta as Record<string, unknown> | null | undefined)?.[VERSION_KEY];
  if (typeof version !== 'string' || method === undefined) return {};
  const name = params?.name ?? params?.uri;
  return {
    'mcp-protocol-version': version,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': `=?base64?${Buffer.from(name).toString('base64')}?=` }),
  };
}

/** The result ends the stream. Progress notifications before it have no way through a tunnel. */
function lastEvent(stream: string): string {
  const line = stream.split('\n').findLast((candidate) => candidate.startsWith('data:'));
  if (line === undefined) throw new Error('the server gave no result');
  return line.slice('data:'.length).trim();
}
