import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Settings } from '../../config/settings';
import { AnkimcpError, codeOf, ConfigError, messageOf, UnavailableError } from '../../errors';
import type { Credentials } from './credentials';
import { parseJson } from './frames';

// The relay's sign-in routes: the OAuth device grant (RFC 8628), refresh and revocation.

export const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';
const TIMEOUT_MS = 10_000;
const SLOW_DOWN_SECONDS = 5;

type Relay = Pick<Settings, 'tunnelUrl' | 'tunnelClientId'>;

/** Only a new login helps. */
export class LoginNeededError extends ConfigError {
  constructor(reason: string, relay: Relay) {
    super(`${reason} Log in from a terminal with: ankimcp --login ${relay.tunnelUrl}`);
  }
}

/** The relay understood a sign-in request and said no. */
class Refusal extends AnkimcpError {
  constructor(
    readonly code: string,
    description: string | undefined,
  ) {
    super(`The relay refused the login: ${description ?? code}.`);
  }
}

// These are opened in a browser, so they must not be able to name a file or a program.
const webPage = z.url({ protocol: /^https?$/ });

const deviceLogin = z.object({
  device_code: z.string(),
  user_code: z.string(),
  verification_uri: webPage,
  verification_uri_complete: webPage.optional(),
  expires_in: z.number().positive(),
  interval: z.number().positive().catch(5),
});
export type DeviceLogin = z.infer<typeof deviceLogin>;

const refreshed = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().min(1).optional(),
  expires_in: z.number(),
});
const loggedIn = refreshed.required().extend({
  user: z.object({ id: z.string(), email: z.string(), tier: z.string() }),
});
const refusal = z.object({ error: z.string(), error_description: z.string().optional() });

export function startLogin(relay: Relay): Promise<DeviceLogin> {
  return post(relay, 'device', { scope: 'openid offline_access' }, deviceLogin);
}

/** Polls until the user has approved the login in a browser. */
export async function awaitApproval(relay: Relay, login: DeviceLogin): Promise<Credentials> {
  const deadline = Date.now() + login.expires_in * 1000;
  const form = { grant_type: DEVICE_GRANT, device_code: login.device_code };
  let interval = login.interval;
  while (Date.now() < deadline) {
    await sleep(interval * 1000);
    try {
      const { expires_in, ...tokens } = await post(relay, 'token', form, loggedIn);
      return { ...tokens, expires_at: timeAfter(expires_in) };
    } catch (error) {
      // A dropped connection must not end a login that the user is halfway through.
      if (error instanceof UnavailableError) continue;
      const code = codeOf(error);
      if (code === 'expired_token') break;
      if (code === 'slow_down') interval += SLOW_DOWN_SECONDS;
      else if (code !== 'authorization_pending') throw error;
    }
  }
  throw new LoginNeededError('The code expired before the login was approved.', relay);
}

/** An outage is an UnavailableError and leaves the login good. Only a refusal ends it. */
export async function refresh(relay: Relay, credentials: Credentials): Promise<Credentials> {
  const form = { grant_type: 'refresh_token', refresh_token: credentials.refresh_token };
  try {
    const { expires_in, ...tokens } = await post(relay, 'token', form, refreshed);
    return { ...credentials, ...tokens, expires_at: timeAfter(expires_in) };
  } catch (error) {
    throw error instanceof Refusal ? new LoginNeededError('The login has expired.', relay) : error;
  }
}

/** Whether the relay confirmed it. Not every relay has this route. */
export function revoke(relay: Relay, credentials: Credentials): Promise<boolean> {
  return post(relay, 'revoke', { token: credentials.refresh_token }, z.unknown()).then(
    () => true,
    () => false,
  );
}

async function post<T>(relay: Relay, route: string, form: object, schema: z.ZodType<T>): Promise<T> {
  const url = new URL(relay.tunnelUrl);
  url.protocol = url.protocol === 'ws:' ? 'http:' : 'https:';
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/auth/${route}`;

  const { status, body } = await send(url, new URLSearchParams({ ...form, client_id: relay.tunnelClientId }));
  const reply = schema.safeParse(body);
  if (status === 200 && reply.success) return reply.data;
  const refused = refusal.safeParse(body).data;
  if (refused && status < 500 && status !== 429) throw new Refusal(refused.error, refused.error_description);
  const reason = refused?.error_description ?? 'Check that the URL is that of a running relay.';
  throw new UnavailableError(`${url.href} gave no usable answer (HTTP ${status}). ${reason}`);
}

async function send(url: URL, form: URLSearchParams): Promise<{ status: number; body: unknown }> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
      body: form,
      // Following a redirect would hand the tokens to another host.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { status: response.status, body: parseJson(await response.text()) };
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    const reason = messageOf(cause) || codeOf(cause);
    throw new UnavailableError(`Cannot reach ${url.origin} (${reason}). Check the URL and your connection.`);
  }
}

function timeAfter(seconds: number): string {
  return new Date(Date.now() + seconds * 1000).toISOString();
}
