import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Provider } from 'oidc-provider';
import { MAX_MESSAGE_BYTES, MIB } from '../config/limits';
import { failure, type Message, parseMessage, type Reply, UNREADABLE } from '../transports/tunnel/messages';
import { SCOPE } from './auth/configuration';
import type { RelayContext } from './context';
import { allowCrossOrigin, bearerToken, readBody } from './http';
import type { Tunnels } from './tunnels';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';

/** Each account's public MCP endpoint. */
export class Endpoint {
  private readonly inFlight = new Map<string, number>();

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
    private readonly tunnels: Tunnels,
  ) {}

  get isBusy(): boolean {
    return [...this.inFlight.values()].some((count) => count > 0);
  }

  /** RFC 9728. It is the same for any id, so that it does not show which accounts exist. */
  metadata(accountId: string | undefined): Reply {
    const { url } = this.relay;
    const metadata = {
      resource: accountId === undefined ? url.origin : url.endpointOf(accountId),
      authorization_servers: [url.origin],
      scopes_supported: [SCOPE],
      bearer_methods_supported: ['header'],
    };
    return { statusCode: 200, body: JSON.stringify(metadata) };
  }

  async serve(accountId: string, request: IncomingMessage, response: ServerResponse): Promise<Reply> {
    const { origin } = request.headers;
    if (origin !== undefined) {
      if (!this.relay.allowsOrigin(origin)) {
        return failure(
          'forbidden',
          `The Origin "${origin}" is not allowed. Add it to the relay's ALLOWED_ORIGINS.`,
        );
      }
      allowCrossOrigin(request, response);
      if (request.method === 'OPTIONS') return { statusCode: 200, body: '' };
    }

    const token = bearerToken(request);
    const caller = token && (await this.accountOf(token));
    if (!caller) {
      const challenge = `resource_metadata="${this.relay.url.origin}${METADATA_PATH}/${accountId}", scope="${SCOPE}"`;
      response.setHeader('www-authenticate', `Bearer ${token ? 'error="invalid_token", ' : ''}${challenge}`);
      return failure(
        'unauthorized',
        'This URL needs a valid OAuth token. Connect your assistant to it again.',
      );
    }
    if (caller !== accountId) {
      return failure('forbidden', "This URL is another account's. Use the one that your own tunnel prints.");
    }
    if (request.method !== 'POST') {
      response.setHeader('allow', 'POST');
      return failure('wrongMethod', `Send MCP messages with POST, not ${request.method}.`);
    }
    return this.withinLimit(accountId, () => this.forward(accountId, request));
  }

  private async accountOf(value: string): Promise<string | undefined> {
    const token = await this.provider.AccessToken.find(value);
    // A computer's token names no resource.
    const isForUs = typeof token?.aud === 'string' && this.relay.url.isResource(token.aud);
    return isForUs && token.isValid ? token.accountId : undefined;
  }

  private async withinLimit(accountId: string, call: () => Promise<Reply>): Promise<Reply> {
    const { callsInFlight } = this.relay.limits;
    const count = this.inFlight.get(accountId) ?? 0;
    if (count >= callsInFlight) {
      return failure(
        'busy',
        `${callsInFlight} calls are already running. Nothing was done; try again shortly.`,
      );
    }
    this.inFlight.set(accountId, count + 1);
    try {
      return await call();
    } finally {
      this.inFlight.set(accountId, (this.inFlight.get(accountId) ?? 1) - 1);
    }
  }

  private async forward(accountId: string, request: IncomingMessage): Promise<Reply> {
    const body = await readBody(request, MAX_MESSAGE_BYTES);
    if (body === undefined) {
      return failure('tooLarge', `The request is over ${MAX_MESSAGE_BYTES / MIB} MiB. Send less at a time.`);
    }
    const message = parseMessage(body);
    if (!message) return { ...failure('unreadable', UNREADABLE), statusCode: 400 };

    const link = this.tunnels.linkOf(accountId);
    const details = { path: `/${accountId}`, headers: mcpHeaders(request) };
    const reply = link ? await link.call(message, details) : this.offline(message);
    if (reply.statusCode === 200 && reply.body === '') return { statusCode: 202, body: '' };
    return message.method === 'tools/call' && reply.statusCode >= 500 ? asToolError(reply) : reply;
  }

  private offline({ id }: Message): Reply {
    const text =
      'The computer that has these cards is offline, so nothing was done. ' +
      `Wake it and run: ankimcp --tunnel ${this.relay.url.tunnelUrl}`;
    return failure('offline', text, id);
  }
}

/** Nothing else is passed on: the caller's token, above all, stays here. */
function mcpHeaders({ headers }: IncomingMessage): Record<string, string> {
  const passed = Object.entries(headers).filter(
    ([name]) => name.startsWith('mcp-') || name === 'content-type',
  );
  return Object.fromEntries(passed.map(([name, value]) => [name, String(value)]));
}

/** Assistants hide an HTTP error from the model, which needs to tell the user and not to repeat a write. */
function asToolError(reply: Reply): Reply {
  const { id, error } = parseMessage(reply.body) ?? {};
  if (!error) return reply;
  const result = { resultType: 'complete', isError: true, content: [{ type: 'text', text: error.message }] };
  return { statusCode: 200, body: JSON.stringify({ jsonrpc: '2.0', id, result }) };
}
