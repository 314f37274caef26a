import * as oauth from 'openid-client';
import { z } from 'zod';
import type { Settings } from '../../config/settings';
import { AnkimcpError, codeOf, messageOf, UnavailableError } from '../../errors';
import { type Credentials, LoginNeededError } from './credentials';
import { parseJson } from './frames';

// The relay's sign-in routes: the OAuth device grant (RFC 8628), refresh and revocation.

const TIMEOUT_SECONDS = 10;

type Relay = Pick<Settings, 'tunnelUrl' | 'tunnelClientId'>;

// It is opened in a browser, so it must not be able to name a file or a program.
const webPage = z.url({ protocol: /^https?$/ });
const refreshed = z.object({
  access_token: z.string(),
  refresh_token: z.string().optional(),
  expires_in: z.number(),
});
const loggedIn = refreshed.required().extend({
  user: z.object({ id: z.string(), email: z.string(), tier: z.string() }),
});

/** Shows a page and a code, and waits until the user has approved the login there. */
export async function signIn(relay: Relay, show: (page: string, code: string) => void): Promise<Credentials> {
  const client = clientOf(relay);
  try {
    const login = await oauth.initiateDeviceAuthorization(client, { scope: 'openid offline_access' });
    show(webPage.parse(login.verification_uri_complete ?? login.verification_uri), login.user_code);
    // A dropped connection must not end a login that the user is halfway through.
    client[oauth.customFetch] = (url, request) =>
      send(url, request).catch(() => Response.json({ error: 'authorization_pending' }, { status: 400 }));
    const { expires_in, ...tokens } = loggedIn.parse(await oauth.pollDeviceAuthorizationGrant(client, login));
    return { ...tokens, expires_at: timeAfter(expires_in) };
  } catch (error) {
    const refusal = error instanceof oauth.ResponseBodyError ? error : undefined;
    if (refusal?.error === 'expired_token' || codeOf(error) === 'OAUTH_TIMEOUT') {
      throw new LoginNeededError('The code expired before the login was approved.', relay);
    }
    if (!refusal) throw outage(error, relay);
    throw new AnkimcpError(`The relay refused the login: ${refusal.error_description ?? refusal.error}.`);
  }
}

/** An outage is an UnavailableError and leaves the login good. Only a refusal ends it. */
export async function refresh(relay: Relay, credentials: Credentials): Promise<Credentials> {
  try {
    const reply = await oauth.refreshTokenGrant(clientOf(relay), credentials.refresh_token);
    const { expires_in, ...tokens } = refreshed.parse(reply);
    return { ...credentials, ...tokens, expires_at: timeAfter(expires_in) };
  } catch (error) {
    if (error instanceof oauth.ResponseBodyError)
      throw new LoginNeededError('The login has expired or was ended.', relay);
    throw outage(error, relay);
  }
}

/** Whether the relay confirmed it. Not every relay has this route. */
export function revoke(relay: Relay, credentials: Credentials): Promise<boolean> {
  return oauth.tokenRevocation(clientOf(relay), credentials.refresh_token).then(
    () => true,
    () => false,
  );
}

function clientOf({ tunnelUrl, tunnelClientId }: Relay): oauth.Configuration {
  const url = new URL(tunnelUrl.replace(/^ws/i, 'http'));
  const route = (name: string): string =>
    `${url.origin}${url.pathname.replace(/\/+$/, '')}/auth/${name}${url.search}`;
  const server = {
    issuer: url.origin,
    device_authorization_endpoint: route('device'),
    token_endpoint: route('token'),
    revocation_endpoint: route('revoke'),
  };
  const client = new oauth.Configuration(server, tunnelClientId);
  client.timeout = TIMEOUT_SECONDS;
  client[oauth.customFetch] = send;
  if (url.protocol === 'http:') oauth.allowInsecureRequests(client);
  return client;
}

/** Tells an outage from a refusal, and gives the library a reply in the strict form that it wants. */
async function send(url: string, request: oauth.CustomFetchOptions): Promise<Response> {
  const response = await fetch(url, request).catch((error: Error) => {
    const reason = messageOf(error.cause ?? error) || codeOf(error.cause);
    throw new UnavailableError(
      `Cannot reach ${new URL(url).origin} (${reason}). Check the URL and your connection.`,
    );
  });
  const { status } = response;
  const body = parseJson(await response.text()) as { error?: string; error_description?: string } | undefined;
  if (status !== 200 && (!body?.error || status >= 500 || status === 429)) {
    const reason = body?.error_description ?? 'Check that the URL is that of a running relay.';
    throw new UnavailableError(`${url} gave no usable answer (HTTP ${status}). ${reason}`);
  }
  // A relay need not name the token's type, and its ID token may come from a provider that we do not know.
  return Response.json({ ...body, token_type: 'bearer', id_token: undefined }, { status });
}

function outage(error: unknown, relay: Relay): UnavailableError {
  const { cause } = error as Error;
  if (cause instanceof UnavailableError) return cause;
  return new UnavailableError(
    `${relay.tunnelUrl} gave no usable answer. Check that the URL is that of a running relay.`,
    { cause: error },
  );
}

function timeAfter(seconds: number): string {
  return new Date(Date.now() + seconds * 1000).toISOString();
}
