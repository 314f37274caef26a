import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_MESSAGE_BYTES } from '../../src/config/limits';
import { eventually } from '../support/anki';
import { rawComputer } from '../support/remote/computer';
import { PASSWORD, postForm } from '../support/remote/flows';
import { rpc, startTestRelay, type TestRelay } from '../support/remote/relay';
import { type TestUser, userOn } from '../support/remote/user';

const PING = { id: 1, method: 'ping' };
const CALL = { id: 1, method: 'tools/call', params: { name: 'addNote' } };

let relay: TestRelay;
let ana: TestUser;
let ben: TestUser;

beforeAll(async () => {
  relay = await startTestRelay({ limits: { callsInFlight: 60 } });
  [ana, ben] = [await userOn(relay), await userOn(relay)];
});
afterAll(() => relay.stop());
afterEach(() => jest.restoreAllMocks());

describe('the socket', () => {
  test.each(['', '/', '/tunnel', '/tunnel/'])('and sign-in work under the prefix "%s"', async (prefix) => {
    const computer = rawComputer(relay.tunnelUrl + prefix, ana.computer.access_token);
    expect(await computer.established).toBe(ana.endpoint);
    const { body } = await postForm(`${relay.origin}${prefix}/auth/device`, { client_id: 'ankimcp-cli' });
    expect(body).toMatchObject({ interval: 2, verification_uri: `${relay.origin}/device` });
  });

  test("refuses no token, a wrong one and an assistant's with 4001", async () => {
    for (const token of ['', 'wrong', ana.assistant.access_token, ana.computer.refresh_token]) {
      const computer = rawComputer(relay.tunnelUrl, token);
      expect([await computer.closed, computer.frames]).toEqual([4001, []]);
    }
  });

  test('is displaced by a second computer, which then gets the calls', async () => {
    const first = await ana.connect(() => 'first');
    await ana.connect(() => 'second');
    expect(await first.closed).toBe(4005);
    expect((await ana.call(PING)).body.result).toBe('second');
  });
});

describe('a call', () => {
  test('reaches no tunnel without a live token of the same account', async () => {
    const computers = [await ana.connect(() => ({})), await ben.connect(() => ({}))];
    const status = async (token?: string, url = ana.endpoint) => (await rpc(url, token, PING)).status;
    expect(await status()).toBe(401);
    expect(await status('wrong')).toBe(401);
    expect(await status(ana.computer.access_token)).toBe(401);
    expect(await status(ana.assistant.refresh_token)).toBe(401);
    expect(await status(undefined, `${ana.endpoint}?access_token=${ana.assistant.access_token}`)).toBe(401);
    expect(await status(ben.assistant.access_token)).toBe(403);

    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_601_000);
    const expired = await ana.call(PING);
    expect([expired.status, expired.headers.get('www-authenticate')]).toEqual([
      401,
      expect.stringContaining('invalid_token'),
    ]);
    expect(await rawComputer(relay.tunnelUrl, ana.computer.access_token).closed).toBe(4001);
    expect(computers.flatMap((computer) => computer.requests())).toEqual([]);
  });

  test("carries MCP's headers but not the token, and is neither logged nor stored", async () => {
    const computer = await ana.connect(({ params }) => params);
    const params = { front: `secret card ${'猫'.repeat(500_000)}` };
    const reply = await ana.call({ ...CALL, params }, { 'mcp-method': 'tools/call', cookie: 'a=b' });
    expect(reply.body).toEqual({ jsonrpc: '2.0', id: 1, result: params });
    expect(computer.requests()[0].headers).toEqual({
      'mcp-method': 'tools/call',
      'content-type': 'application/json',
    });

    const kept = relay.logLines.join() + readFileSync(join(relay.settings.home, 'relay.db'), 'utf8');
    expect(kept).toContain(ana.email);
    const tokens = [ana.assistant, ana.computer].flatMap((reply) => [
      reply.access_token,
      reply.refresh_token,
    ]);
    for (const secret of ['secret card', PASSWORD, ...tokens]) expect(kept.includes(secret)).toBe(false);
  });

  test('gets an id of its own on the way, for clients that match replies by id', async () => {
    const computer = await ana.connect(() => ({}));
    await Promise.all([ana.call(PING), ana.call(PING)]);
    expect(new Set(computer.requests().map((frame) => JSON.parse(frame.body).id)).size).toBe(2);
  });

  test("cannot be answered by another account's computer", async () => {
    const [own, other] = [await ana.connect(), await ben.connect(() => 'flushed')];
    const reply = ana.call(PING);
    await eventually(() => expect(own.requests()).toHaveLength(1));
    other.reply(own.requests()[0], 'from ben');
    await ben.call(PING);
    own.reply(own.requests()[0], 'from ana');
    expect((await reply).body.result).toBe('from ana');
  });

  test('is refused for what it is, and a notification is accepted', async () => {
    const computer = await ana.connect(() => ({}));
    expect(await ana.call('[]')).toMatchObject({ status: 400, body: { error: { code: -32700 } } });
    expect((await ana.call(' '.repeat(MAX_MESSAGE_BYTES + 1))).body.error.message).toContain('32 MiB');
    expect((await ana.call(PING, { origin: 'https://elsewhere.test' })).status).toBe(403);
    const get = await fetch(ana.endpoint, {
      headers: { authorization: `Bearer ${ana.assistant.access_token}` },
    });
    expect(get.status).toBe(405);
    expect(computer.requests()).toEqual([]);

    const notification = await ana.call(
      { method: 'notifications/initialized' },
      { origin: 'https://claude.ai' },
    );
    expect(notification.status).toBe(202);
  });

  test('over the limit in flight is refused, and holds up no other account', async () => {
    const computer = await ana.connect();
    await ben.connect(() => 'ben');
    const burst = Array.from({ length: 60 }, () => ana.call(PING));
    await eventually(() => expect(computer.requests()).toHaveLength(60));
    expect((await ana.call(PING)).status).toBe(429);
    expect((await ben.call(PING)).body.result).toBe('ben');

    for (const frame of computer.requests()) computer.reply(frame, {});
    expect((await Promise.all(burst)).every(({ status }) => status === 200)).toBe(true);
    await ana.connect(() => 'free again');
    expect((await ana.call(PING)).body.result).toBe('free again');
  });

  test('that is cut off may have happened, and one to an offline computer has not', async () => {
    const computer = await ana.connect(() => computer.socket.terminate());
    const cutOff = (await ana.call(CALL)).body;
    expect(cutOff).toMatchObject({ id: 1, result: { isError: true } });
    expect(cutOff.result.content[0].text).toContain('may still have been carried out');

    expect((await ana.call(CALL)).body.result.content[0].text).toMatch(
      /offline, so nothing was done.*--tunnel/,
    );
    expect(await ana.call(PING)).toMatchObject({ status: 503, body: { id: 1, error: { code: -32005 } } });
  });
});

test('a call to a computer that has fallen asleep does not wait for the heartbeats', async () => {
  const patient = await startTestRelay({
    limits: { probeMs: 20, heartbeatMs: 3_600_000, callTimeoutMs: 3_600_000 },
  });
  const user = await userOn(patient);
  (await user.connect()).socket.pause();
  const { body } = await user.call(PING);
  await patient.stop();
  expect(body.error.message).toContain('asleep');
});

describe('with short waits', () => {
  let quick: TestRelay;
  beforeAll(
    async () =>
      (quick = await startTestRelay({ limits: { heartbeatMs: 200, callTimeoutMs: 20, probeMs: 2000 } })),
  );
  afterAll(() => quick.stop());

  async function liveComputer() {
    const user = await userOn(quick);
    const computer = await user.connect();
    computer.socket.on('message', () => computer.send({ type: 'pong', timestamp: 0 }));
    return { user, computer };
  }

  test('a silent computer times calls out, and is dropped after two pings', async () => {
    const user = await userOn(quick);
    const computer = await user.connect();
    expect(await user.call(PING)).toMatchObject({ status: 504, body: { id: 1, error: { code: -32004 } } });
    expect(await computer.closed).toBe(1006);
    expect(computer.frames.filter(({ type }) => type === 'ping')).toHaveLength(2);
  });

  test('an idle tunnel outlives the check that a call makes', async () => {
    const { user, computer } = await liveComputer();
    await user.call(PING);
    await eventually(() =>
      expect(computer.frames.filter(({ type }) => type === 'ping').length).toBeGreaterThan(12),
    );
    expect(computer.socket.readyState).toBe(computer.socket.OPEN);
  });

  test('removing an account ends its tunnel and its tokens', async () => {
    const { user, computer } = await liveComputer();
    await quick.context.accounts.remove(user.email);
    expect((await user.call(PING)).status).toBe(401);
    expect(await computer.closed).toBe(4004);
  });

  test('a new password does so too', async () => {
    const { user, computer } = await liveComputer();
    await quick.context.accounts.setPassword(user.email, 'another password');
    expect((await user.call(PING)).status).toBe(401);
    expect(await computer.closed).toBe(4002);
    expect(await quick.context.accounts.verify(user.email, 'another password')).toBe(user.id);
  });

  test('logging out ends the tunnel', async () => {
    const { user, computer } = await liveComputer();
    await postForm(`${quick.origin}/auth/revoke`, {
      client_id: 'ankimcp-cli',
      token: user.computer.refresh_token,
    });
    expect(await computer.closed).toBe(4002);
  });
});
