import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isKnownHost } from '../config/hosts';

// An older client gives its name only as it connects, and we keep no sessions. So a host that needs results
// of its own gets a session id that holds its name, and sends that back with every request.

const HEADER = 'mcp-session-id';

const opening = z.object({
  method: z.literal('initialize'),
  params: z.object({ clientInfo: z.object({ name: z.string().refine(isKnownHost) }) }),
});

/** The headers to add to the reply to a message. */
export function sessionHeaders(message: unknown): Record<string, string> {
  const name = opening.safeParse(message).data?.params.clientInfo.name;
  return name ? { [HEADER]: `${randomUUID()}.${name}` } : {};
}

export function clientNameIn(request: Request | undefined): string | undefined {
  return request?.headers.get(HEADER)?.replace(/^[^.]*\./, '');
}
