import type { IncomingMessage, RequestListener } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Provider } from 'oidc-provider';
import { messageOf } from '../errors';
import { failure } from '../transports/tunnel/messages';
import type { Admission } from './admission';
import type { RelayContext } from './context';
import { type Endpoint, METADATA_PATH } from './endpoint';
import { allowCrossOrigin, sendJson } from './http';
import { ACCOUNT_PATH, accountInPath } from './public-url';

/** Tunnel clients append to a base URL that may end in `/tunnel`, a slash, or both. */
const TUNNEL_PREFIX = /^(\/tunnel)?\/+(?=auth\/)/;
const SOCKET_PATH = /^(\/tunnel)?\/*(\?|$)/;

export function route(relay: RelayContext, endpoint: Endpoint, provider: Provider): RequestListener {
  const signIn = provider.callback();
  return (request, response) => {
    request.url = request.url?.replace(TUNNEL_PREFIX, '/');
    const [path = ''] = (request.url ?? '').split('?');

    const described = path.startsWith(METADATA_PATH) ? path.slice(METADATA_PATH.length) : undefined;
    if (described !== undefined && (described === '' || accountInPath(described))) {
      allowCrossOrigin(request, response);
      return sendJson(response, endpoint.metadata(accountInPath(described)));
    }

    const accountId = accountInPath(path);
    if (accountId === undefined) return void signIn(request, response);
    if (isPerson(request))
      return void response.writeHead(303, { location: `${ACCOUNT_PATH}?of=${accountId}` }).end();
    void endpoint
      .serve(accountId, request, response)
      .catch((error: unknown) => {
        relay.log.error({ account: accountId }, `A call failed: ${messageOf(error)}`);
        return failure('offline', 'The relay has a problem, so nothing was done. Try again later.');
      })
      .then((reply) => sendJson(response, reply));
  };
}

/** Someone who has opened their tunnel's address in a browser. */
function isPerson({ method, headers: { accept = '', authorization } }: IncomingMessage): boolean {
  return (
    method === 'GET' && !authorization && accept.includes('text/html') && !accept.includes('event-stream')
  );
}

export function routeUpgrades(admission: Admission) {
  return (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    // Node stops watching a socket once it is upgraded, and an unheard error would end the process.
    stream.on('error', () => stream.destroy());
    if (SOCKET_PATH.test(request.url ?? '')) void admission.upgrade(request, stream, head);
    else stream.end('HTTP/1.1 404 Not Found\r\nconnection: close\r\n\r\n', () => stream.destroy());
  };
}
