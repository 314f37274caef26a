import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PNG } from 'pngjs';

/** A real PNG of noise, different each time. */
export function noisePng(side = 8) {
  const picture = new PNG({ width: side, height: side });
  picture.data = randomBytes(side * side * 4);
  return PNG.sync.write(picture);
}

/** A web server on loopback, with the paths that it was asked for. */
export async function serveOnLoopback(listener: RequestListener) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url!);
    listener(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    asked,
    port,
    url: `http://127.0.0.1:${port}`,
    stop: () => new Promise((done) => server.close(done).closeAllConnections()),
  };
}
