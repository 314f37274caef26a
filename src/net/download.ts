import { get as httpGet, type IncomingMessage } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { PACKAGE_NAME, VERSION } from '../config/package';
import { AnkimcpError, codeOf, InputError, messageOf } from '../errors';
import { type AddressPolicy, checkedAddresses } from './address-guard';

const REDIRECTS = [301, 302, 303, 307, 308];

export interface DownloadOptions extends AddressPolicy {
  maxBytes: number;
  timeoutMs: number;
  maxRedirects: number;
}

export interface Download {
  bytes: Buffer;
  headers: IncomingMessage['headers'];
}

/** The body of a reply, within the limit. */
export type Pieces = AsyncIterable<Buffer>;

export function download(address: string, options: DownloadOptions): Promise<Download> {
  return downloading(address, options, async (body, headers) => ({ bytes: await buffer(body), headers }));
}

/** Fetches a URL that someone else chose. Each hop is checked, and connects to the addresses that were checked. */
export async function downloading<T>(
  address: string,
  options: DownloadOptions,
  take: (body: Pieces, headers: Download['headers']) => Promise<T>,
): Promise<T> {
  const first = URL.parse(address);
  if (!first) throw new InputError(`${JSON.stringify(address.slice(0, 200))} is not a URL.`);
  const signal = AbortSignal.timeout(options.timeoutMs);
  try {
    const response = await follow(first, options, signal);
    return await take(withinLimit(response, options.maxBytes), response.headers).finally(() =>
      response.destroy(),
    );
  } catch (error) {
    if (error instanceof AnkimcpError) throw error;
    const cause = signal.aborted
      ? `it took over ${options.timeoutMs / 1000} s`
      : (codeOf(error) ?? messageOf(error));
    const advice = /^HTTP 4(01|03|10)/.test(cause)
      ? 'The link may have expired, or need a login.'
      : 'Check the URL.';
    throw new InputError(`The download from ${first.host} failed: ${cause}. ${advice}`);
  }
}

async function follow(first: URL, options: DownloadOptions, signal: AbortSignal): Promise<IncomingMessage> {
  let url = first;
  for (let hop = 0; hop <= options.maxRedirects; hop++) {
    const response = await get(url, await checkedAddresses(url, options), signal);
    if (response.statusCode === 200) return response;
    response.destroy();
    const { statusCode = 0, headers } = response;
    if (!REDIRECTS.includes(statusCode) || !headers.location) throw new Error(`HTTP ${statusCode}`);
    url = new URL(headers.location, url);
  }
  throw new Error(`more than ${options.maxRedirects} redirects`);
}

async function get(url: URL, addresses: string[], signal: AbortSignal): Promise<IncomingMessage> {
  const send = url.protocol === 'https:' ? (await import('node:https')).get : httpGet;
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_host, { all }, done) => {
    done(null, all ? checked : (checked[0]?.address ?? ''), checked[0]?.family);
  };
  const headers = { 'user-agent': `${PACKAGE_NAME}/${VERSION}`, accept: '*/*' };
  return new Promise((resolve, reject) =>
    send(url, { lookup, headers, signal, agent: false }, resolve).on('error', reject),
  );
}

async function* withinLimit(response: IncomingMessage, maxBytes: number): Pieces {
  const declared = Number(response.headers['content-length'] ?? 0);
  let received = 0;
  for await (const chunk of response as Pieces) {
    received += chunk.length;
    if (Math.max(declared, received) > maxBytes) throw new Error(`it is over the limit of ${maxBytes} bytes`);
    yield chunk;
  }
}
