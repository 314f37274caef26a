import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Provider } from 'oidc-provider';
import { MAX_MESSAGE_BYTES, MIB } from '../config/limits';
import { messageOf, UnavailableError } from '../errors';
import { sessionHeaders } from '../transports/session-id';
import { failure, type Message, parseMessage, type Reply, UNREADABLE } from '../transports/tunnel/messages';
import { SCOPE } from './auth/configuration';
import type { RelayContext } from './context';
import type { Courier } from './courier';
import { allowCrossOrigin, bearerToken, readBody } from './http';
import { MAX_FORM_BYTES } from './limits';
import { tooMany } from './link';
import type { Connection } from './state/connections';
import { now } from './state/values';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';
/** A connection's last use is written no more often than this. */
const USE_SECONDS = 60;

interface Caller {
  accountId: string;
  connection: Connection;
}

/** Each account's public MCP endpoint. */
export class Endpoint {
  private readonly inFlight = new Map<string, number>();

  constructor(
    private readonly relay: RelayContext,
    private readonly provider: Provider,
    private readonly courier: Courier,
  ) {}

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
    let caller: Caller | undefined;
    try {
      caller = token ? await this.callerOf(token) : undefined;
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      this.relay.log.error(`Cannot check a call's token: ${error.message}`);
      // The caller may be anyone, so only a small message is read.
      const message = parseMessage(await readBody(request, MAX_FORM_BYTES)) ?? {};
      const text = 'The relay cannot reach its database, so nothing was done. Try again shortly.';
      return readable(message, failure('offline', text, message.id));
    }
    if (!caller) {
      const challenge = `resource_metadata="${this.relay.url.origin}${METADATA_PATH}/${accountId}", scope="${SCOPE}"`;
      response.setHeader('www-authenticate', `Bearer ${token ? 'error="invalid_token", ' : ''}${challenge}`);
      return failure(
        'unauthorized',
        'This URL needs a valid OAuth token. Connect your assistant to it again.',
      );
    }
    if (caller.accountId !== accountId) {
      return failure('forbidden', "This URL is another account's. Use the one that your own tunnel prints.");
    }
    if (request.method !== 'POST') {
      response.setHeader('allow', 'POST');
      return failure('wrongMethod', `Send MCP messages with POST, not ${request.method}.`);
    }
    this.noteUse(caller.connection);
    return this.withinLimit(accountId, () => this.forward(caller, request, response));
  }

  private async callerOf(value: string): Promise<Caller | undefined> {
    const token = await this.provider.AccessToken.find(value);
    // A computer's token names no resource.
    const isForUs = typeof token?.aud === 'string' && this.relay.url.isResource(token.aud);
    if (!isForUs || !token.isValid) return undefined;
    const connection = await this.relay.connections.find(token.grantId);
    return connection && { accountId: token.accountId, connection };
  }

  private noteUse({ id, usedAt = 0 }: Connection): void {
    if (now() - usedAt < USE_SECONDS) return;
    this.relay.connections
      .markUsed([id])
      .catch((error: unknown) => this.relay.log.warn(`Cannot record a call: ${messageOf(error)}`));
  }

  private async withinLimit(accountId: string, call: () => Promise<Reply>): Promise<Reply> {
    const { limits } = this.relay;
    const count = this.inFlight.get(accountId) ?? 0;
    if (count >= limits.callsInFlight) return tooMany(limits);
    this.inFlight.set(accountId, count + 1);
    try {
      return await call();
    } finally {
      this.inFlight.set(accountId, (this.inFlight.get(accountId) ?? 1) - 1);
    }
  }

  private async forward(
    { accountId, connection }: Caller,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<Reply> {
    const body = await readBody(request, MAX_MESSAGE_BYTES);
    if (body === undefined) {
      return failure('tooLarge', `The request is over ${MAX_MESSAGE_BYTES / MIB} MiB. Send less at a time.`);
    }
    const message = parseMessage(body);
    if (!message) return { ...failure('unreadable', UNREADABLE), statusCode: 400 };

    response.setHeaders(new Headers(sessionHeaders(message)));
    const terms = { headers: mcpHeaders(request), studyingOnly: connection.studyingOnly };
    const reply = await this.courier.carry(accountId, message, terms);
    return reply.statusCode === 200 && reply.body === ''
      ? { statusCode: 202, body: '' }
      : readable(message, reply);
  }
}

/** Nothing else is passed on: the caller's token, above all, stays here. */
function mcpHeaders({ headers }: IncomingMessage): Record<string, string> {
  const passed = Object.entries(headers).filter(
    ([name]) => name.startsWith('mcp-') || name === 'content-type',
  );
  return Object.fromEntries(passed.map(([name, value]) => [name, String(value)]));
}

/**
 * Assistants show nothing of an HTTP error but its number. The person needs the advice, and the model must
 * know not to repeat a write. A ping keeps its status, for monitors.
 */
function readable({ method, id: asked }: Message, reply: Reply): Reply {
  if (reply.statusCode < 500 || method === 'ping' || asked === undefined) return reply;
  const { id, error } = parseMessage(reply.body) ?? {};
  if (!error) return reply;
  if (method !== 'tools/call') return { ...reply, statusCode: 200 };
  const result = { resultType: 'complete', isError: true, content: [{ type: 'text', text: error.message }] };
  return { statusCode: 200, body: JSON.stringify({ jsonrpc: '2.0', id, result }) };
}
