import { createHash, randomBytes } from 'node:crypto';
import { Visitor } from './visitor';

// Logging in to a running relay, as a computer and as an assistant, with no real browser.

export const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code';
export const PASSWORD = 'correct horse battery';
/** Never fetched: a Visitor stops at the redirect. */
export const REDIRECT_URI = 'http://127.0.0.1:1/callback';

export async function postForm(url: string, form: Record<string, string>) {
  const response = await fetch(url, { method: 'POST', body: new URLSearchParams(form) });
  const text = await response.text();
  return { status: response.status, body: text ? JSON.parse(text) : undefined };
}

export function refresh(origin: string, { client_id = 'ankimcp-cli', refresh_token }: any) {
  return postForm(`${origin}/auth/token`, { grant_type: 'refresh_token', client_id, refresh_token });
}

export async function approveDevice(link: string, email: string) {
  const visitor = new Visitor(new URL(link).origin);
  const login = await visitor.submit(await visitor.open(link), { confirm: 'yes' });
  return visitor.submit(login, { email, password: PASSWORD });
}

/** The token reply that a tunnel client gets. */
export async function computerTokens(origin: string, email: string) {
  const client_id = 'ankimcp-cli';
  const { body } = await postForm(`${origin}/auth/device`, { client_id, scope: 'openid offline_access' });
  await approveDevice(body.verification_uri_complete, email);
  const form = { client_id, grant_type: DEVICE_GRANT, device_code: body.device_code };
  return (await postForm(`${origin}/auth/token`, form)).body;
}

export async function register(origin: string, metadata: object = {}, headers: object = {}) {
  const response = await fetch(`${origin}/auth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ redirect_uris: [REDIRECT_URI], token_endpoint_auth_method: 'none', ...metadata }),
  });
  return { status: response.status, body: (await response.json()) as any };
}

/** An assistant's request for access, step by step. A parameter set to undefined is left out. */
export async function authorization(origin: string, params: Record<string, string | undefined> = {}) {
  const code_verifier = randomBytes(32).toString('base64url');
  const client_id = params.client_id ?? ((await register(origin)).body.client_id as string);
  const query = {
    client_id,
    response_type: 'code',
    redirect_uri: REDIRECT_URI,
    code_challenge: createHash('sha256').update(code_verifier).digest('base64url'),
    code_challenge_method: 'S256',
    ...params,
  };
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const link = `${origin}/authorize?${new URLSearchParams(given)}`;
  const visitor = new Visitor(origin);

  const logIn = async (email: string, password = PASSWORD) =>
    visitor.submit(await visitor.open(link), { email, password });
  const approve = async (email: string, access = 'all') =>
    (await visitor.submit(await logIn(email), { decision: 'allow', access })).url;
  const exchange = (callback: URL, extra: Record<string, string> = {}) =>
    postForm(`${origin}/auth/token`, {
      grant_type: 'authorization_code',
      code: callback.searchParams.get('code')!,
      redirect_uri: query.redirect_uri,
      client_id,
      code_verifier,
      ...extra,
    });
  return { client_id, link, visitor, logIn, approve, exchange };
}

/** The token reply that an assistant gets for an endpoint, and its `client_id`. */
export async function assistantTokens(
  endpoint: string,
  email: string,
  { name = 'Assistant', access = 'all' } = {},
) {
  const { origin } = new URL(endpoint);
  const { client_id } = (await register(origin, { client_name: name })).body;
  const flow = await authorization(origin, { client_id, resource: endpoint });
  const { body } = await flow.exchange(await flow.approve(email, access), { resource: endpoint });
  return { ...body, client_id: flow.client_id };
}
