import {
  createMcpHandler,
  isJSONRPCRequest,
  isLegacyRequest,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { McpTransportContext } from '@rekog/mcp-nest';
import { MAX_MESSAGE_BYTES } from '../config/limits';

export interface FetchHandler {
  fetch: (request: Request) => Promise<Response>;
  close: () => Promise<void>;
}

/** Stateless streamable HTTP for both generations of the protocol. Each request gets a server of its own. */
export function createFetchHandler(context: McpTransportContext): FetchHandler {
  const serverFor = ({ era }: { era: 'legacy' | 'modern' }): McpServer =>
    context.createBoundServer({ transport: 'streamable-http', stateless: true, era });
  const sdk = createMcpHandler(serverFor, { maxRequestBodySize: MAX_MESSAGE_BYTES });

  async function fetch(request: Request): Promise<Response> {
    const parsedBody: unknown = await request
      .clone()
      .json()
      .catch(() => undefined);
    const wantsNoProgress =
      isJSONRPCRequest(parsedBody) && parsedBody.params?._meta?.progressToken === undefined;
    if (wantsNoProgress && (await isLegacyRequest(request, parsedBody))) {
      return answerInJson(serverFor({ era: 'legacy' }), request, parsedBody);
    }
    return sdk.fetch(request, { parsedBody });
  }

  return { fetch, close: sdk.close };
}

/** The SDK streams every reply to an older client, but scripts expect plain JSON. */
async function answerInJson(server: McpServer, request: Request, parsedBody: unknown): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}
