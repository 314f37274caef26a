import {
  createMcpHandler,
  isJSONRPCRequest,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';

import { MAX_MESSAGE_BYTES } from '../config/limits';
import type { ServerFactory } from '../mcp/protocol';
import { clientNameIn, sessionHeaders } from './session-id';

export interface FetchHandler {
  fetch: (request: Request) => Promise<Response>;
  close: () => Promise<void>;
}

/** Stateless streamable HTTP for both generations of the protocol. Each request gets a server of its own. */
export function createFetchHandler(serverFor: ServerFactory): FetchHandler {
  const sdk = createMcpHandler(({ requestInfo }) => serverFor(clientNameIn(requestInfo)), {
    maxRequestBodySize: MAX_MESSAGE_BYTES,
  });

  async function fetch(request: Request): Promise<Response> {
    const parsedBody: unknown = await request
      .clone()
      .json()
      .catch(() => undefined);
    const wantsNoProgress =
      isJSONRPCRequest(parsedBody) && parsedBody.params?._meta?.progressToken === undefined;
    const response = await (wantsNoProgress && (await isLegacyRequest(request, parsedBody))
      ? answerInJson(serverFor(clientNameIn(request)), request, parsedBody)
      : sdk.fetch(request, { parsedBody }));
    for (const [name, value] of Object.entries(sessionHeaders(parsedBody))) response.headers.set(name, value);
    return response;
  }

  return { fetch, close: sdk.close };
}

/** The SDK streams every reply to an older client, but scripts expect plain JSON. */
async function answerInJson(server: Server, request: Request, parsedBody: unknown): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}
