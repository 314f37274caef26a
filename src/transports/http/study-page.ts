import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from '../../errors';
import { readPage } from '../../toolkit';
import type { Refusal } from './guards';

export const STUDY_PATH = '/study';

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  'img-src data:',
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
