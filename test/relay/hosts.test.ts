import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { loginCheck } from '../../src/commands/doctor/login-check';
import { login, logout } from '../../src/commands/login';
import { loadSettings } from '../../src/config/settings';
import { Accounts } from '../../src/relay/state/accounts';
import { readCredentials, saveCredentials } from '../../src/transports/tunnel/credentials';
import { connectClient } from '../support/client';
import { testEnvironment } from '../support/environment';
import {
  approveDevice,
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
import { Visitor } from '../support/remote/visitor';

// What hosts and people really do, as against what the specifications expect of them.

let relay: TestRelay;
let ana: Awaited<ReturnType<TestRelay['addUser']>>;
let fetchDocument: (url: string) => Promise<Response>;

/** With no computer connected, a token that is accepted meets a 503. */
const accepts = async (token: string) =>
  (await rpc(ana.endpoint, token, { id: 1, method: 'ping' })).status === 503;
const later = (seconds: number) => jest.spyOn(Date, 'now').mockReturnValue(Date.now() + seconds * 1000);

beforeAll(async () => {
  relay = await startTestRelay({ fetchDocument: (url) => fetchDocument(url) });
  ana = await relay.addUser();
});
afterAll(() => relay.stop());
afterEach(() => jest.restoreAllMocks());

describe('a host that refreshes twice at once', () => {
  async function refreshTwice() {
    const first = await assistantTokens(ana.endpoint, ana.email);
    const replies = await Promise.all([refresh(relay.origin, first), refresh(relay.origin, first)]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200]);
    return [first, ...replies.map(({ body }) => ({ ...body, client_id: first.client_id }))];
  }

  test.each([1, 2])('can use both replies, and go on with reply %i', async (kept) => {
    const tokens = await refreshTwice();
    for (const { access_token } of tokens) expect(await accepts(access_token)).toBe(true);
    later(7200);
    expect(await accepts((await refresh(relay.origin, tokens[kept])).body.access_token)).toBe(true);
  });

  test('gets one minute, which another use does not prolong', async () => {
    const [first, second] = await refreshTwice();
    later(50);
    expect((await refresh(relay.origin, first)).status).toBe(200);
    later(12);
    expect((await refresh(relay.origin, first)).body.error).toBe('invalid_grant');
    expect(await accepts(second.access_token)).toBe(false);
  });

  test('is cut off when the two replies go on apart, as with a thief', async () => {
    const [, own, stolen] = await refreshTwice();
    const next = (await refresh(relay.origin, own)).body;
    later(62);
    expect((await refresh(relay.origin, stolen)).body.error).toBe('invalid_grant');
    expect(await accepts(next.access_token)).toBe(false);
  });
});

describe("a host's metadata document", () => {
  const [client_id, redirect_uri] = ['https://assistant.test/client.json', 'https://assistant.test/done'];
  const serve = (client_name: string) => async () =>
    Response.json({ client_id, client_name, redirect_uris: [redirect_uri] });

  test('is served from its last good copy when it cannot be fetched, also after a restart', async () => {
    fetchDocument = serve('First');
    const flow = await authorization(relay.origin, { client_id, redirect_uri });
    let tokens = (await flow.exchange(await flow.approve(ana.email))).body;
    const refreshAfresh = async () => {
      await relay.restart();
      tokens = (await refresh(relay.origin, { ...tokens, client_id })).body;
      return tokens.error ?? accepts(tokens.access_token);
    };

    fetchDocument = serve('Second');
    expect(await refreshAfresh()).toBe(true);
    for (fetchDocument of [
      () => Promise.reject(new Error('HTTP 403')),
      async () => new Response('<h1>Are you a robot?</h1>'),
      async () => Response.json({ error: 'blocked' }),
    ]) {
      expect(await refreshAfresh()).toBe(true);
    }
    expect((await flow.visitor.open(flow.link)).html).toContain('<bdi>Second</bdi>');
  });

  test('that was never fetched leads to the setting that turns documents off', async () => {
    fetchDocument = () => Promise.reject(new Error('HTTP 403'));
    const { visitor, link } = await authorization(relay.origin, {
      client_id: 'https://new.test/c',
      redirect_uri,
    });
    expect((await visitor.open(link)).html).toContain('RELAY_CLIENT_DOCUMENTS=false');
  });

  test('is neither offered nor fetched when they are off, and registering works', async () => {
    const fetched = jest.fn(serve('Off'));
    const off = await startTestRelay({ env: { RELAY_CLIENT_DOCUMENTS: 'false' }, fetchDocument: fetched });
    const metadata = await (await fetch(`${off.origin}/.well-known/oauth-authorization-server`)).json();
    const { visitor, link } = await authorization(off.origin, { client_id, redirect_uri });
    const statuses = [(await visitor.open(link)).status, (await register(off.origin)).status];
    await off.stop();
    expect(metadata).not.toHaveProperty('client_id_metadata_document_supported');
    expect([statuses, fetched.mock.calls]).toEqual([[400, 201], []]);
  });
});

describe('a double click', () => {
  const connections = async () => (await relay.context.connections.list(ana.id)).length;

  test.each(['at once', 'after the first has been answered'])(
    'on Log in and Allow, %s, connects once',
    async (when) => {
      const flow = await authorization(relay.origin);
      const twice = async (...args: Parameters<Visitor['submit']>) => {
        // A browser drops the response to the first click, and the cookies that it sets.
        const first = flow.visitor.copy().submit(...args);
        if (when !== 'at once') await first;
        return (await Promise.all([flow.visitor.submit(...args), first]))[0];
      };
      const before = await connections();
      const consent = await twice(await flow.visitor.open(flow.link), {
        email: ana.email,
        password: PASSWORD,
      });
      const { body } = await flow.exchange((await twice(consent, { decision: 'allow' })).url);
      expect([await accepts(body.access_token), await connections()]).toEqual([true, before + 1]);
      expect((await flow.visitor.open('/account')).html).toContain(ana.email);
    },
  );

  test('that comes after the host has its tokens says so, and shows a stranger nothing', async () => {
    const flow = await authorization(relay.origin);
    const consent = await flow.logIn(ana.email);
    const callback = (await flow.visitor.submit(consent, { decision: 'allow' })).url;
    expect(await new Visitor(relay.origin).open(consent.url)).toMatchObject({ status: 400 });

    const { body } = await flow.exchange(callback);
    expect((await flow.visitor.submit(consent, { decision: 'allow' })).html).toContain(
      'allowed this already',
    );
    expect((await flow.exchange(callback)).body.error).toBe('invalid_grant');
    expect(await accepts(body.access_token)).toBe(true);
  });
});

test('ten wrong passwords lock an account until another process sets a new one', async () => {
  const { email } = await relay.addUser();
  const { visitor, link } = await authorization(relay.origin);
  const page = await visitor.open(link);
  const status = async (password: string) => (await visitor.submit(page, { email, password })).status;
  const verify = jest.spyOn(relay.context.accounts, 'verify').mockResolvedValue(undefined);
  for (let tries = 0; tries < 40; tries++) expect(await status('wrong')).toBe(tries < 10 ? 403 : 429);
  verify.mockRestore();
  expect(await status(PASSWORD)).toBe(429);

  await new Accounts(relay.context.database).setPassword(email, 'a new password');
  expect(await status('a new password')).toBe(200);
});

describe("a computer's link", () => {
  async function begin() {
    const client_id = 'ankimcp-cli';
    const { body } = await postForm(`${relay.origin}/auth/device`, { client_id, scope: 'openid' });
    const form = { client_id, grant_type: DEVICE_GRANT, device_code: body.device_code };
    const link: string = body.verification_uri_complete;
    return {
      link,
      visitor: new Visitor(relay.origin),
      poll: () => postForm(`${relay.origin}/auth/token`, form),
    };
  }

  test('goes on when opened twice, and says that it is done when reloaded or opened later', async () => {
    const { link, visitor, poll } = await begin();
    const firstTab = await visitor.open(link);
    const secondTab = await visitor.submit(await visitor.open(link), { confirm: 'yes' });
    const stale = await visitor.submit(firstTab, { confirm: 'yes' });
    expect(stale.html).toContain('still waiting');

    const credentials = { email: ana.email, password: PASSWORD };
    const login = await visitor.submit(await visitor.submit(stale), { confirm: 'yes' });
    const done = await visitor.submit(login, credentials);
    expect((await poll()).body.user.email).toBe(ana.email);

    const again = [
      await visitor.open(done.url),
      await new Visitor(relay.origin).open(link),
      await visitor.submit(secondTab, credentials),
    ];
    for (const { html } of [done, ...again]) expect(html).toContain('Your computer is logged in');
  });

  test('tells cancelled from expired', async () => {
    const [cancelled, expired] = [await begin(), await begin()];
    await cancelled.visitor.submit(await cancelled.visitor.open(cancelled.link), { abort: 'yes' });
    expect((await cancelled.visitor.open(cancelled.link)).html).toContain('was cancelled');
    later(601);
    expect((await expired.visitor.open(expired.link)).html).toContain('That code has expired');
  });
});

test('--login twice and then --logout leaves no login that works', async () => {
  process.env.BROWSER = 'none';
  const settings = loadSettings(await testEnvironment({ TUNNEL_SERVER_URL: relay.tunnelUrl }));
  const first = await computerTokens(relay.origin, ana.email);
  await saveCredentials(settings, { ...first, expires_at: '2999-01-01T00:00:00Z' });
  jest.spyOn(process.stdout, 'write').mockImplementation((text) => {
    const link = /open (http\S+)/.exec(String(text))?.[1];
    if (link) void approveDevice(link, ana.email);
    return true;
  });

  await login(settings);
  const second = await readCredentials(settings);
  const statuses = async () => [
    (await refresh(relay.origin, first)).status,
    (await refresh(relay.origin, second)).status,
  ];
  expect(await statuses()).toEqual([400, 200]);
  await logout(settings);
  expect(await statuses()).toEqual([400, 400]);
});

test('doctor asks the relay that issued the login whether it still holds', async () => {
  const settings = loadSettings(await testEnvironment());
  const forTunnel = loadSettings({
    ANKIMCP_HOME: settings.home,
    MCP_TRANSPORT: 'tunnel',
    TUNNEL_SERVER_URL: relay.tunnelUrl,
  });
  const check = async (which = settings) => Object.values(await loginCheck(which)).join(': ');
  const tokens = { ...(await computerTokens(relay.origin, ana.email)), expires_at: '2999-01-01T00:00:00Z' };

  await saveCredentials(settings, tokens);
  expect(await check()).toMatch(/remark: The saved login could not be checked. Cannot reach/);
  await saveCredentials(forTunnel, tokens);
  // By then asking replaces the token, and the new one must be kept.
  later(40 * 86_400);
  expect(await check()).toBe(`login: ok: Saved for ${ana.email}, and accepted by ${relay.tunnelUrl}`);
  later(3600);
  expect(await check(forTunnel)).toMatch(/ok: /);

  const token = (await readCredentials(settings))!.refresh_token;
  await postForm(`${relay.origin}/auth/revoke`, { client_id: 'ankimcp-cli', token });
  expect(await check()).toMatch(
    `remark: The login has expired or was ended. Log in from a terminal with: ankimcp --login ${relay.tunnelUrl}`,
  );
  expect(await check(forTunnel)).toMatch(/problem: .*was ended/);
});

test('while the computer is offline, the handshake and the lists fail with advice and no HTTP error', async () => {
  const { access_token } = await assistantTokens(ana.endpoint, ana.email);
  const advice = /computer that has these cards is offline.*Wake it and run: ankimcp --tunnel ws:/;
  for (const method of ['initialize', 'server/discover', 'tools/list', 'resources/read']) {
    expect(await rpc(ana.endpoint, access_token, { id: 7, method })).toMatchObject({
      status: 200,
      body: { id: 7, error: { code: -32005, message: expect.stringMatching(advice) } },
    });
  }
  const requestInit = { headers: { authorization: `Bearer ${access_token}` } };
  for (const options of [undefined, { versionNegotiation: { mode: 'auto' } } as const]) {
    const transport = new StreamableHTTPClientTransport(new URL(ana.endpoint), { requestInit });
    await expect(connectClient(transport, options)).rejects.toThrow(advice);
  }
});
