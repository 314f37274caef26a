import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type WebSocket, WebSocketServer } from 'ws';

export const USER = { id: 'u1', email: 'ana@example.org', tier: 'free' };
export const tokenReply = (name: string) => ({
  access_token: `access ${name}`,
  refresh_token: `refresh ${name}`,
  expires_in: 3600,
  user: USER,
});
export const establish = (socket: WebSocket, url = 'https://relay.test/one') =>
  socket.send(JSON.stringify({ type: 'tunnel_established', url }));

/** Somebody else's relay, which misbehaves however a test tells it to. */
export async function startStandInRelay(options: { autoPong?: boolean } = {}) {
  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    relay.posts.push({ path: request.url!, form });
    const answer = relay.onPost(form);
    if (answer === 'drop') return void request.socket.destroy();
    response.writeHead(answer[0], answer[2]).end(JSON.stringify(answer[1]));
  });
  const sockets = new WebSocketServer({
    server,
    ...options,
    verifyClient: ({ req }, done) => {
      const status = relay.onUpgrade(req);
      done(status === 101, status);
    },
  });
  sockets.on('connection', (socket, request) => {
    const token = request.headers.authorization!.replace('Bearer ', '');
    relay.connections.push({ socket, token, path: request.url! });
    relay.onSocket(socket, token);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const relay = {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts: [] as { path: string; form: Record<string, string> }[],
    connections: [] as { socket: WebSocket; token: string; path: string }[],
    onPost: (() => [200, tokenReply('new')]) as (
      form: Record<string, string>,
    ) => 'drop' | [number, unknown, Record<string, string>?],
    onUpgrade: (() => 101) as (request: IncomingMessage) => number,
    onSocket: ((socket) => establish(socket)) as (socket: WebSocket, token: string) => void,
    async stop() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return relay;
}
