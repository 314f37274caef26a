import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { HomeFile } from '../../config/home-file';
import { KEEP_ALIVE_MS } from '../../config/limits';
import type { Settings } from '../../config/settings';
import { isSameSecret } from './guards';

const VERSION = 1;
const file = new HomeFile(
  'ngrok.json',
  z.object({ version: z.literal(VERSION), secret: z.string().regex(/^[\w-]{32,}$/) }),
);

export interface PublicPort {
  origin: string;
  /** What every path must begin with. Empty where a token is required instead. */
  prefix: string;
  close(): void;
}

/**
 * A port for ngrok alone, whose requests could not be told from local ones on the server's own.
 * Without a token, it answers only below a secret path.
 */
export async function openPublicPort(settings: Settings, serve: RequestListener): Promise<PublicPort> {
  const prefix = settings.authToken === undefined ? `/${await lastingSecret(settings)}` : '';
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const { url = '' } = request;
    if (!isSameSecret(url.slice(0, prefix.length + 1), `${prefix}/`))
      return void response.writeHead(404).end();
    request.url = url.slice(prefix.length);
    serve(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { origin: `http://127.0.0.1:${port}`, prefix, close: () => server.close().closeAllConnections() };
}

/** Kept, so that the address which an assistant was given survives a restart. */
async function lastingSecret(settings: Settings): Promise<string> {
  const saved = await file.read(settings);
  if (saved) return saved.secret;
  const secret = randomBytes(24).toString('base64url');
  await file.write(settings, { version: VERSION, secret });
  return secret;
}
