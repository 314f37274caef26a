import { createPublicKey, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { fetchDocument } from '../../src/relay/documents';
import {
  assistantTokens,
  authorization,
  computerTokens,
  DEVICE_GRANT,
  PASSWORD,
  postForm,
  refresh,
  register,
} from '../support/remote/flows';
import { rpc, startTestRelay, type TestRelay } from '../support/remote/relay';

let relay: TestRelay;
let ana: Awaited<ReturnType<TestRelay['addUser']>>;
const documents: Record<string, object> = {};

/** With no computer connected, a token that is accepted meets a 503. */
const accepts = async (token: string, endpoint = ana.endpoint) =>
  (await rpc(endpoint, token, { id: 1, method: 'ping' })).status === 503;
const getJson = async (url: string, headers = {}): Promise<any> => (await fetch(url, { headers })).json();

beforeAll(async () => {
  relay = await startTestRelay({ fetchDocument: async (url) => Response.json(documents[url]) });
  ana = await relay.addUser();
});
afterAll(() => relay.stop());
afterEach(() => jest.restoreAllMocks());

test('a 401 leads to the metadata that assistants need', async () => {
  const challenge = (await rpc(ana.endpoint, undefined, {})).headers.get('www-authenticate')!;
  const resource = await getJson(/resource_metadata="(.*?)"/.exec(challenge)![1]!);
  expect(resource).toMatchObject({ resource: ana.endpoint, authorization_servers: [relay.origin] });
  expect((await getJson(`${relay.origin}/.well-known/oauth-protected-resource`)).resource).toBe(relay.origin);

  const forged = { 'x-forwarded-host': 'elsewhere.test', 'x-forwarded-proto': 'https' };
  expect(await getJson(`${relay.origin}/.well-known/oauth-authorization-server`, forged)).toMatchObject({
    issuer: relay.origin,
    token_endpoint: `${relay.origin}/auth/token`,
    registration_endpoint: `${relay.origin}/auth/register`,
    revocation_endpoint: `${relay.origin}/auth/revoke`,
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: expect.arrayContaining(['none', 'private_key_jwt']),
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  });
});

describe('authorization', () => {
  test.each([
    ['no scope and no resource', () => ({})],
    ['a scope of its own', () => ({ scope: 'claudeai', resource: ana.endpoint })],
    [
      'OpenID scopes',
      () => ({ scope: 'openid offline_access', prompt: 'consent', resource: `${ana.endpoint}/` }),
    ],
    ['the relay as its resource', () => ({ resource: `${relay.origin}/` })],
    ['another loopback port', () => ({ redirect_uri: 'http://127.0.0.1:2/callback' })],
  ])('works for a client with %s, for its own account only', async (_name, params) => {
    const flow = await authorization(relay.origin, { ...params(), state: 's' });
    const callback = await flow.approve(ana.email);
    expect(Object.fromEntries(callback.searchParams)).toMatchObject({ state: 's', iss: relay.origin });
    const { body } = await flow.exchange(callback);
    expect(await accepts(body.access_token)).toBe(true);
    expect(await accepts((await refresh(relay.origin, { ...flow, ...body })).body.access_token)).toBe(true);
    expect(await accepts(body.access_token, `${relay.origin}/${randomUUID()}`)).toBe(false);
  });

  test.each([
    [{ code_challenge: undefined, code_challenge_method: undefined }, 'invalid_request'],
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
    [{ resource: 'https://elsewhere.test/mcp' }, 'invalid_target'],
  ])('refuses %j', async (params, error) => {
    const { visitor, link } = await authorization(relay.origin, params);
    expect((await visitor.open(link)).url.searchParams.get('error')).toBe(error);
  });

  test('never redirects to an address that was not registered', async () => {
    const { visitor, link } = await authorization(relay.origin, { redirect_uri: 'http://127.0.0.1:1/other' });
    expect(await visitor.open(link)).toMatchObject({ status: 400, url: { origin: relay.origin } });
  });

  test('a code needs its verifier, and works once', async () => {
    const flow = await authorization(relay.origin);
    const callback = await flow.approve(ana.email);
    expect((await flow.exchange(callback, { code_verifier: 'x'.repeat(43) })).body.error).toBe(
      'invalid_grant',
    );
    expect((await flow.exchange(callback)).status).toBe(200);
    expect((await flow.exchange(callback)).body.error).toBe('invalid_grant');
  });

  test('consent can be denied, and is asked for every time', async () => {
    const flow = await authorization(relay.origin);
    await flow.approve(ana.email);
    const denied = await flow.visitor.submit(await flow.visitor.open(flow.link), { decision: 'deny' });
    expect(denied.url.searchParams.get('error')).toBe('access_denied');
  });

  test("another account's URL needs that account's login, even in a browser that is logged in", async () => {
    const ben = await relay.addUser();
    const bens = await authorization(relay.origin, { resource: ben.endpoint });
    await bens.approve(ben.email);
    const anas = await authorization(relay.origin, { resource: ana.endpoint });
    const { visitor } = bens;

    const refused = await visitor.submit(await visitor.open(anas.link), {
      email: ben.email,
      password: PASSWORD,
    });
    expect(refused.html).toContain('not that of this account');
    const consent = await visitor.submit(refused, { email: ana.email, password: PASSWORD });
    const { body } = await anas.exchange((await visitor.submit(consent, { decision: 'allow' })).url);
    expect(await accepts(body.access_token)).toBe(true);
  });

  test("a form posted without the browser's cookie does nothing", async () => {
    const consent = await (await authorization(relay.origin)).logIn(ana.email);
    expect((await postForm(consent.url.href, { decision: 'allow' })).status).toBe(400);
  });

  test('outside text stays text, and pages cannot be framed', async () => {
    const markup = '"><img src=x>';
    const { client_id } = (await register(relay.origin, { client_name: markup })).body;
    const flow = await authorization(relay.origin, { client_id });
    for (const { html, headers } of [await flow.logIn(markup), await flow.logIn(ana.email)]) {
      expect(html).toContain('&quot;&gt;&lt;img src=x&gt;');
      expect(html).not.toContain('<img');
      expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    }
  });
});

describe('tokens', () => {
  test("an assistant's refresh token rotates, and using an old one after the grace ends the connection", async () => {
    const first = await assistantTokens(ana.endpoint, ana.email);
    const second = (await refresh(relay.origin, first)).body;
    expect(await accepts(second.access_token)).toBe(true);
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 62_000);
    expect((await refresh(relay.origin, first)).body.error).toBe('invalid_grant');
    expect(await accepts(second.access_token)).toBe(false);
  });

  test('revoking one connection leaves the others', async () => {
    const [one, other] = [
      await assistantTokens(ana.endpoint, ana.email),
      await assistantTokens(ana.endpoint, ana.email),
    ];
    for (const token of [one.refresh_token, other.refresh_token]) {
      await postForm(`${relay.origin}/auth/revoke`, { client_id: one.client_id, token });
    }
    expect([await accepts(one.access_token), await accepts(other.access_token)]).toEqual([false, true]);
  });

  test("a computer's login survives a lost refresh reply, and is renewed as it ages", async () => {
    const tokens = await computerTokens(relay.origin, ana.email);
    expect(tokens).toMatchObject({ expires_in: 3600, user: { id: ana.id, email: ana.email, tier: 'free' } });
    await refresh(relay.origin, tokens);
    expect((await refresh(relay.origin, tokens)).body.refresh_token).toBe(tokens.refresh_token);

    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 40 * 86_400_000);
    const renewed = await refresh(relay.origin, tokens);
    expect(renewed.status).toBe(200);
    expect(renewed.body.refresh_token).not.toBe(tokens.refresh_token);
  });

  test('a device login needs the password even in a browser that is logged in, and can be cancelled', async () => {
    const { visitor, approve } = await authorization(relay.origin);
    await approve(ana.email);
    const client_id = 'ankimcp-cli';
    const { body } = await postForm(`${relay.origin}/auth/device`, { client_id, scope: 'openid' });
    const poll = async () =>
      (
        await postForm(`${relay.origin}/auth/token`, {
          client_id,
          grant_type: DEVICE_GRANT,
          device_code: body.device_code,
        })
      ).body.error;

    const wrong = await visitor.submit(await visitor.open(body.verification_uri), { user_code: 'BBBB-BBBB' });
    expect(wrong.html).toContain('That code is wrong');
    const confirm = await visitor.submit(wrong, { user_code: body.user_code.toLowerCase() });
    const login = await visitor.submit(confirm, { confirm: 'yes' });
    expect([login.html.includes('type="password"'), await poll()]).toEqual([true, 'authorization_pending']);
    await visitor.submit(login, { decision: 'deny' });
    expect(await poll()).toBe('access_denied');
  });
});

describe('clients', () => {
  test.each([
    ['https://claude.ai/api/mcp/auth_callback', 201],
    ['cursor://anysphere.cursor-mcp/oauth/callback', 201],
    ['http://elsewhere.test/callback', 400],
    ['javascript:alert(1)', 400],
  ])('registering the redirect %s gives %i', async (uri, status) => {
    expect((await register(relay.origin, { redirect_uris: [uri], scope: 'own' })).status).toBe(status);
  });

  test('a registration cannot pass for a computer', async () => {
    const { body } = await register(relay.origin, { client_id: 'ankimcp-cli', grant_types: [DEVICE_GRANT] });
    expect(body.client_id).not.toBe('ankimcp-cli');
    expect((await postForm(`${relay.origin}/auth/device`, { client_id: body.client_id })).status).toBe(400);
  });

  test('a client with a secret must show it', async () => {
    const { client_id, client_secret } = (
      await register(relay.origin, { token_endpoint_auth_method: 'client_secret_post' })
    ).body;
    const flow = await authorization(relay.origin, { client_id });
    const callback = await flow.approve(ana.email);
    expect((await flow.exchange(callback)).body.error).toBe('invalid_client');
    expect(await accepts((await flow.exchange(callback, { client_secret })).body.access_token)).toBe(true);
  });

  test('a metadata document stands in for registration, and consent shows where access goes', async () => {
    const [client_id, redirect_uri] = [
      'https://assistant.test/client.json',
      'https://app.assistant.test/done',
    ];
    documents[client_id] = { client_id, client_name: 'Assistant', redirect_uris: [redirect_uri] };
    const flow = await authorization(relay.origin, { client_id, redirect_uri });
    const consent = await flow.logIn(ana.email);
    expect(consent.html).toContain('<strong>app.assistant.test</strong>');
    const { body } = await flow.exchange((await flow.visitor.submit(consent, { decision: 'allow' })).url);
    expect(await accepts((await refresh(relay.origin, { ...body, client_id })).body.access_token)).toBe(true);

    documents['https://impostor.test/client.json'] = documents[client_id];
    const impostor = await authorization(relay.origin, {
      client_id: 'https://impostor.test/client.json',
      redirect_uri,
    });
    expect((await impostor.visitor.open(impostor.link)).html).toContain('does not match');
  });

  test('a client with a metadata document can prove itself with a key', async () => {
    const [client_id, jwks_uri] = ['https://keyed.test/client.json', 'https://keyed.test/keys.json'];
    const redirect_uri = 'https://keyed.test/done';
    const { publicKey, privateKey } = generateKeyPairSync('rsa', {
      modulusLength: 2048,
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    });
    documents[jwks_uri] = { keys: [createPublicKey(publicKey).export({ format: 'jwk' })] };
    documents[client_id] = {
      client_id,
      jwks_uri,
      redirect_uris: [redirect_uri],
      token_endpoint_auth_method: 'private_key_jwt',
    };
    const claims = {
      iss: client_id,
      sub: client_id,
      aud: relay.origin,
      jti: randomUUID(),
      exp: Math.floor(Date.now() / 1000) + 600,
    };
    const signed = [{ alg: 'RS256' }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');

    const flow = await authorization(relay.origin, { client_id, redirect_uri });
    const { body } = await flow.exchange(await flow.approve(ana.email), {
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`,
    });
    expect(await accepts(body.access_token)).toBe(true);
  });

  test('a document is not fetched from a host that resolves to this machine', async () => {
    const connected = jest.fn((socket) => socket.destroy());
    const server = createServer(connected);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `https://assistant.test:${(server.address() as AddressInfo).port}/client.json`;
    await expect(fetchDocument(url, { resolve: async () => ['127.0.0.1'] })).rejects.toThrow('not allowed');
    expect(connected).not.toHaveBeenCalled();
    server.close();
  });
});
