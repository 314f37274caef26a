import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { packagePath } from '../../config/package';
import { messageOf } from '../../errors';
import { readPage } from '../../toolkit';
import type { Refusal } from './guards';

export const STUDY_PATH = '/study';

/** Its addresses are relative, so that they hold behind a proxy that adds a prefix. */
const MANIFEST = {
  name: 'ankimcp flashcards',
  short_name: 'Flashcards',
  start_url: `..${STUDY_PATH}`,
  scope: '../',
  display: 'standalone',
  background_color: '#f7f7f5',
  icons: [{ src: 'icon.png', sizes: '512x512', type: 'image/png' }],
};

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  "img-src data: 'self'",
  "manifest-src 'self'",
  'media-src data:',
  "connect-src 'self'",
  "form-action 'none'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

/**
 * The page holds no cards: it fetches them from the MCP endpoint. A browser cannot send a bearer token when
 * it opens an address, so the page is also the body of the refusal, and asks for the token.
 */
export async function sendStudyPage(response: ServerResponse, tokenRefusal?: Refusal): Promise<void> {
  try {
    const page = await readPage('study');
    response.writeHead(tokenRefusal?.status ?? 200, {
      ...tokenRefusal?.headers,
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': POLICY,
      // Where a browser knows it, this also keeps a card's scripts from WebRTC.
      'connection-allowlist': '(response-origin)',
      'cache-control': 'no-store',
    });
    response.end(page);
  } catch (error) {
    response.writeHead(500, { 'content-type': 'text/plain; charset=utf-8' });
    response.end(`The study view cannot be read (${messageOf(error)}). Install or build ankimcp again.`);
  }
}

/** What a phone needs to put the app on its home screen. It asks with no token, and learns nothing of the cards. */
export function sendAppFile(path: string, response: ServerResponse): boolean {
  if (path === `${STUDY_PATH}/manifest.json`)
    response.writeHead(200, { 'content-type': 'application/manifest+json' }).end(JSON.stringify(MANIFEST));
  else if (path === `${STUDY_PATH}/icon.png`)
    response.writeHead(200, { 'content-type': 'image/png' }).end(readFileSync(packagePath('icon.png')));
  else return false;
  return true;
}

/** Someone has opened the address as a page. No MCP client asks for HTML. */
export function isFromBrowser({ method, headers }: IncomingMessage): boolean {
  return method === 'GET' && Boolean(headers.accept?.includes('text/html'));
}

/** The address is relative, so that it holds behind a proxy that adds a prefix. */
export function leadToStudy(from: string, response: ServerResponse): true {
  const up = from.lastIndexOf('/') > 0 ? '..' : '.';
  response.writeHead(302, { location: up + STUDY_PATH }).end();
  return true;
}
