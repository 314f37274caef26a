import { request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { codeOf, LostReplyError, messageOf, NoAnkiError } from '../../../../errors';

export const ADDON_CODE = 2055492159;

export interface HttpReply {
  status: number;
  body: string;
  /** It came with `Connection: close`. */
  saysClose: boolean;
}

/** One POST on a connection of its own. Tells a request that never left from one whose reply was lost. */
export async function post(url: URL, body: string, timeoutMs: number, extraHeaders = {}): Promise<HttpReply> {
  const secure = url.protocol === 'https:';
  const request = secure ? (await import('node:https')).request : httpRequest;
  const target = new URL(url);
  // The add-on listens on IPv4 only, and `localhost` may resolve to ::1 first.
  if (target.hostname === 'localhost' && !secure) target.hostname = '127.0.0.1';

  const signal = AbortSignal.timeout(timeoutMs);
  let connected = false;
  try {
    return await new Promise((resolve, reject) => {
      const headers = {
        ...extraHeaders,
        'content-type': 'application/json',
        'content-length': Buffer.byteLength(body),
      };
      // No agent: the old add-on closes each connection without saying so.
      request(target, { method: 'POST', headers, agent: false, signal }, (response) => {
        buffer(response).then(
          (bytes) =>
            resolve({
              status: response.statusCode ?? 0,
              body: bytes.toString(),
              saysClose: response.headers.connection === 'close',
            }),
          reject,
        );
      })
        .on('socket', (socket) => socket.once(secure ? 'secureConnect' : 'connect', () => (connected = true)))
        .on('error', reject)
        .end(body);
    });
  } catch (error) {
    const cause = signal.aborted ? `no answer in ${timeoutMs} ms` : (codeOf(error) ?? messageOf(error));
    throw connected ? lostReply(cause, signal.aborted) : unreachable(url, cause);
  }
}

function unreachable(url: URL, cause: string): NoAnkiError {
  return new NoAnkiError(
    `Anki cannot be reached at ${url.origin} (${cause}). Open Anki and try again. It needs an add-on. For AnkiConnect, ` +
      `in Tools > Add-ons > Get Add-ons enter the code ${ADDON_CODE}, then restart Anki.`,
  );
}

export class TimeoutError extends LostReplyError {
  constructor(readonly waited: string) {
    super(
      `Anki's reply did not arrive (${waited}). If it is syncing, try again afterwards. If not, bring Anki to the front and close any dialog in it, or raise ANKI_CONNECT_TIMEOUT.`,
    );
  }
}

function lostReply(cause: string, timedOut: boolean): LostReplyError {
  if (timedOut) return new TimeoutError(cause);
  return new LostReplyError(`Anki's reply did not arrive (${cause}). Make sure that Anki is still open.`);
}
