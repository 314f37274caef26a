import { once } from 'node:events';
import { WebSocket } from 'ws';

/** A tunnel client that the test drives frame by frame. Given `respond`, it answers each call with that result. */
export function rawComputer(
  url: string,
  token: string,
  respond?: (message: any, frame: any) => unknown,
  headers = {},
) {
  const socket = new WebSocket(url, { headers: { authorization: `Bearer ${token}`, ...headers } });
  const frames: any[] = [];
  const send = (frame: object) => socket.send(JSON.stringify(frame));
  const reply = (frame: any, result: unknown) => {
    const { id } = JSON.parse(frame.body);
    const body = id === undefined ? '' : JSON.stringify({ jsonrpc: '2.0', id, result });
    send({ type: 'response', requestId: frame.requestId, statusCode: 200, headers: {}, body });
  };

  socket.on('error', () => undefined);
  const established = new Promise<string>((resolve) => {
    socket.on('message', async (data) => {
      const frame = JSON.parse(String(data));
      frames.push(frame);
      if (frame.type === 'tunnel_established') resolve(frame.url);
      if (frame.type === 'request' && respond) reply(frame, await respond(JSON.parse(frame.body), frame));
    });
  });
  return {
    socket,
    frames,
    send,
    reply,
    established,
    closed: once(socket, 'close').then(
      ([code]) => code as number,
      () => 1006,
    ),
    requests: () => frames.filter((frame) => frame.type === 'request'),
  };
}
