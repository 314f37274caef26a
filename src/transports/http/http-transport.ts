import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';

import { KEEP_ALIVE_MS, MAX_MESSAGE_BYTES, MIB } from '../../config/limits';
import type { Settings } from '../../config/settings';
import { codeOf, ConfigError, messageOf } from '../../errors';
import { offersStudy } from '../../features/views';
import type { ServerFactory, Transport } from '../../mcp/protocol';
import { createFetchHandler, type FetchHandler } from '../fetch-handler';
import { Guards, type Refusal } from './guards';
import { openPublicPort, type PublicPort } from './public-port';
import { isFromBrowser, leadToStudy, sendAppFile, sendStudyPage, STUDY_PATH } from './study-page';

const MCP_PATHS = ['/', '/mcp', '/mcp/'];
const FLUSH_MS = 1000;

export class HttpTransport implements Transport {
  private readonly server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  private readonly guards: Guards;
  private handler?: FetchHandler;
  /** Open only with `--ngrok`. */
  publicPort?: PublicPort;

  constructor(private readonly settings: Settings) {
    this.guards = new Guards(settings);
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get url(): string {
    const { host } = this.settings;
    return `http://${host.includes(':') ? `[${host}]` : host}:${this.port}`;
  }

  async start(serverFor: ServerFactory): Promise<void> {
    this.handler = createFetchHandler(serverFor);
    const mcp = toNodeHandler(this.handler, { maxRequestBodySize: MAX_MESSAGE_BYTES });
    const serve: RequestListener = (request, response) => {
      if (!this.answerEarly(request, response)) void mcp(request, response);
    };
    this.server.on('request', serve);
    if (this.settings.ngrok) this.publicPort = await openPublicPort(this.settings, serve);

    const { port, host } = this.settings;
    try {
      await once(this.server.listen(port, host), 'listening');
    } catch (error) {
      const cause = codeOf(error) === 'EADDRINUSE' ? 'another program is using it' : messageOf(error);
      throw new ConfigError(
        `Cannot listen on ${host}:${port}: ${cause}. Choose another with --port or --host.`,
      );
    }
  }

  async close(): Promise<void> {
    this.publicPort?.close();
    const closed = new Promise((resolve) => this.server.close(resolve));
    const cutOff = setTimeout(() => this.server.closeAllConnections(), FLUSH_MS);
    await closed;
    clearTimeout(cutOff);
    await this.handler?.close();
  }

  /** Answers whatever is not an admitted MCP request, and says whether it did. */
  private answerEarly(request: IncomingMessage, response: ServerResponse): boolean {
    const { headers, method, url = '/' } = request;
    const path = url.split('?')[0] ?? '/';
    // A platform's probe has no token and any Host, and learns nothing here.
    if (path === '/health') return sendJson(response, 200, { status: 'ok' });

    const stranger = this.guards.checkPeer(request.socket.remoteAddress) ?? this.guards.checkSource(headers);
    if (stranger) return refuse(response, stranger);
    if (headers.origin)
      response.setHeader('access-control-allow-origin', headers.origin).setHeader('vary', 'origin');
    if (method === 'OPTIONS') return allowPreflight(request, response);
    if (method === 'GET' && offersStudy(this.settings) && sendAppFile(path, response)) return true;
    if (path === STUDY_PATH && method === 'GET' && offersStudy(this.settings)) {
      void sendStudyPage(response, this.guards.checkToken(headers));
      return true;
    }
    if (MCP_PATHS.includes(path) && isFromBrowser(request) && offersStudy(this.settings))
      return leadToStudy(path, response);

    const refusal = this.guards.checkToken(headers) ?? checkRequest(request, path);
    return refusal ? refuse(response, refusal) : false;
  }
}

function checkRequest({ method, headers }: IncomingMessage, path: string): Refusal | undefined {
  if (!MCP_PATHS.includes(path)) return { status: 404, message: 'Not found. The MCP endpoint is / or /mcp.' };
  if (method !== 'POST') {
    return {
      status: 405,
      message: 'This is an MCP endpoint: give its address to an MCP client.',
      headers: { allow: 'POST' },
    };
  }
  if (Number(headers['content-length']) > MAX_MESSAGE_BYTES) {
    return {
      status: 413,
      message: `The body is over the limit of ${MAX_MESSAGE_BYTES / MIB} MiB. Send less at once.`,
    };
  }
}

function allowPreflight(request: IncomingMessage, response: ServerResponse): true {
  response.setHeader('access-control-allow-methods', 'POST');
  response.setHeader('access-control-allow-headers', request.headers['access-control-request-headers'] ?? '');
  response.writeHead(204).end();
  return true;
}

function refuse(response: ServerResponse, { status, message, headers }: Refusal): true {
  return sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code: -32000, message } }, headers);
}

function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers?: Record<string, string>,
): true {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  return true;
}
