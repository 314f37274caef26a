import { once } from 'node:events';
import { loadSettings, type Settings } from '../../../src/config/settings';
import { TIMING } from '../../../src/transports/tunnel/connection';
import { readCredentials, saveCredentials } from '../../../src/transports/tunnel/credentials';
import { retryDelayMs, Tunnel } from '../../../src/transports/tunnel/tunnel';
import { eventually } from '../../support/anki';
import { testEnvironment } from '../../support/environment';
import { establish, startStandInRelay, tokenReply, USER } from '../../support/remote/stand-in-relay';

let relay: Awaited<ReturnType<typeof startStandInRelay>>;
let settings: Settings;
let tunnel: Tunnel | undefined;

const saveLogin = (expiresInMs: number) =>
  saveCredentials(settings, {
    access_token: 'access old',
    refresh_token: 'refresh old',
    expires_at: new Date(Date.now() + expiresInMs).toISOString(),
    user: USER,
  });

async function useRelay(options?: Parameters<typeof startStandInRelay>[0]) {
  relay = await startStandInRelay(options);
  settings = loadSettings(await testEnvironment({ TUNNEL_SERVER_URL: relay.url }));
  await saveLogin(3_600_000);
}

function start(timing = {}) {
  const [urls, notices, failures] = [[] as string[], [] as string[], [] as number[]];
  const handlers = {
    answer: jest.fn(async () => ({ statusCode: 200, body: '' })),
    onEstablished: (url: string) => urls.push(url),
    onNotice: (text: string) => notices.push(text),
  };
  tunnel = new Tunnel(settings, handlers, { ...TIMING, ...timing }, (count) => failures.push(count) && 1);
  const outcome = tunnel.run().then(
    () => 'stopped',
    (error) => error.message as string,
  );
  const opened = (times: number) =>
    eventually(() => expect(urls.length).toBeGreaterThanOrEqual(times), 20_000);
  return { urls, notices, failures, outcome, opened, answer: handlers.answer };
}

const tokens = () => relay.connections.map(({ token }) => token);
const socket = () => relay.connections.at(-1)!.socket;

beforeEach(() => useRelay());
afterEach(async () => {
  jest.restoreAllMocks();
  await tunnel?.stop();
  await relay.stop();
});

describe('connecting', () => {
  test('opens with the saved token, answers pings, skips what it does not know, and says goodbye', async () => {
    const { opened, urls, notices, outcome } = start();
    await opened(1);
    for (const junk of ['{', '{"type":"new"}', '{"type":"error","code":"quota","message":"Slow down"}']) {
      socket().send(junk);
    }
    establish(socket(), 'https://relay.test/repeat');
    socket().send('{"type":"ping","timestamp":7}');
    expect(JSON.parse((await once(socket(), 'message'))[0])).toEqual({ type: 'pong', timestamp: 7 });
    expect(urls).toEqual(['https://relay.test/one']);
    expect(notices.at(-1)).toContain('Slow down');
    expect(relay.connections).toMatchObject([{ token: 'access old', path: '/' }]);
    expect(relay.posts).toEqual([]);

    const closed = once(socket(), 'close');
    await tunnel!.stop();
    expect([(await closed)[0], await outcome]).toEqual([1000, 'stopped']);
  });

  test('refreshes a token that is about to expire, and saves the new one', async () => {
    await saveLogin(30_000);
    await start().opened(1);
    const form = { grant_type: 'refresh_token', refresh_token: 'refresh old', client_id: 'ankimcp-cli' };
    expect(relay.posts).toEqual([{ path: '/auth/token', form }]);
    expect(tokens()).toEqual(['access new']);
    expect(await readCredentials(settings)).toMatchObject({ refresh_token: 'refresh new' });
  });

  test('keeps the refresh token when a refresh brings none', async () => {
    await saveLogin(0);
    relay.onPost = () => [200, { access_token: 'access new', expires_in: 60 }];
    await start().opened(1);
    expect(await readCredentials(settings)).toMatchObject({ refresh_token: 'refresh old' });
  });

  test.each([4001, 4003])('refreshes once when the token is refused with %i', async (code) => {
    relay.onSocket = (socket) => socket.close(code);
    expect(await start().outcome).toContain(`ankimcp --login ${relay.url}`);
    expect(tokens()).toEqual(['access old', 'access new']);
  });

  test('refreshes after an HTTP 401 too', async () => {
    relay.onUpgrade = ({ headers }) => (headers.authorization === 'Bearer access new' ? 101 : 401);
    await start().opened(1);
    expect(tokens()).toEqual(['access new']);
  });

  test('does not wait forever for the tunnel to be established', async () => {
    relay.onSocket = () => undefined;
    expect(await start({ establishMs: 100 }).outcome).toMatch(/Cannot open a tunnel.*in time/);
  });

  test('never sends a login to another relay than its own', async () => {
    const issuer = relay.url;
    await saveLogin(0);
    const other = await startStandInRelay();
    settings = loadSettings({ ANKIMCP_HOME: settings.home, TUNNEL_SERVER_URL: other.url });
    expect(await start().outcome).toContain(`ankimcp --tunnel ${issuer}`);
    expect([other.posts, other.connections]).toEqual([[], []]);
    await other.stop();
  });
});

describe('staying connected', () => {
  test.each([1001, 4006, 4007, 4008, 4009])('comes back after %i, and reports the new URL', async (code) => {
    const { opened, urls } = start();
    await opened(1);
    relay.onSocket = (socket) => establish(socket, 'https://relay.test/two');
    socket().close(code);
    await opened(2);
    expect(urls[1]).toBe('https://relay.test/two');
    expect(relay.posts).toEqual([]);
  });

  test.each([4001, 4003])('refreshes and comes back after %i', async (code) => {
    const { opened } = start();
    await opened(1);
    socket().close(code);
    await opened(2);
    expect(tokens()).toEqual(['access old', 'access new']);
  });

  test.each([
    [1000, 'closed the tunnel'],
    [4002, '--login'],
    [4004, 'was deleted'],
    [4005, 'Another ankimcp'],
  ])('fails for good after %i', async (code, advice) => {
    const { opened, outcome } = start();
    await opened(1);
    socket().close(code);
    expect(await outcome).toContain(advice);
    expect(relay.connections).toHaveLength(1);
  });

  test('goes on with a new login that has replaced its own', async () => {
    const { opened } = start();
    await opened(1);
    await saveCredentials(settings, { ...tokenReply('second'), expires_at: '2999-01-01T00:00:00Z' });
    socket().close(4002);
    await opened(2);
    expect(tokens()).toEqual(['access old', 'access second']);
  });

  test('answers a call that is repeated on a new connection without running it again', async () => {
    const { opened, answer } = start();
    for (const times of [1, 2]) {
      await opened(times);
      socket().send('{"type":"request","requestId":"r","repeatable":true}');
      expect(JSON.parse((await once(socket(), 'message'))[0])).toMatchObject({
        requestId: 'r',
        statusCode: 200,
      });
      socket().terminate();
    }
    expect(answer).toHaveBeenCalledTimes(1);
  });

  test('asks for a login when the relay says that the session has expired', async () => {
    const { opened, outcome } = start();
    await opened(1);
    socket().send('{"type":"error","code":"session_expired","message":"Over"}');
    expect(await outcome).toContain('--login');
  });

  test('asks for a login when the refresh token is dead', async () => {
    const { opened, outcome } = start();
    await opened(1);
    relay.onPost = () => [400, { error: 'invalid_grant' }];
    socket().close(4001);
    expect(await outcome).toMatch(/login has expired.*--login/);
  });

  test("outlasts an hour's worth of failed attempts, during which the token expires", async () => {
    const { opened, failures } = start();
    await opened(1);
    const outage = ['drop', [502, '<html>'], [500, { error: 'server_error' }], [429, { error: 'too_many' }]];
    relay.onUpgrade = () => (failures.length < 100 ? 502 : 101);
    relay.onSocket = (socket, token) => (token === 'access new' ? establish(socket) : socket.close(4001));
    relay.onPost = () =>
      failures.length < 200 ? (outage[failures.length % 4] as any) : [200, tokenReply('new')];
    socket().terminate();
    await opened(2);
    expect(failures.reduce((total, count) => total + retryDelayMs(count), 0)).toBeGreaterThan(3_600_000);

    socket().terminate();
    await opened(3);
    expect(failures.at(-1)).toBe(0);
  });

  test('waits a second at first and never over 30', () => {
    expect(retryDelayMs(0)).toBeLessThanOrEqual(1000);
    expect(retryDelayMs(5000)).toBeLessThanOrEqual(30_000);
    expect(retryDelayMs(5000)).toBeGreaterThan(20_000);
  });

  test('after a sleep, drops the old socket and comes back with a fresh token', async () => {
    // Whatever the speed of the machine, only the jump can make the last ping look old.
    const asleepAt = Date.now();
    const clock = jest.spyOn(Date, 'now').mockReturnValue(asleepAt);
    const { opened, notices } = start({ heartbeatMs: 20 });
    await opened(1);
    for (let beat = 0; beat < 3; beat++) await once(socket(), 'ping');
    expect(notices).toEqual([]);

    clock.mockReturnValue(asleepAt + 8 * 3_600_000);
    await opened(2);
    expect(tokens()).toEqual(['access old', 'access new']);
  });

  test('drops a socket whose pings go unanswered', async () => {
    await relay.stop();
    await useRelay({ autoPong: false });
    jest.spyOn(Date, 'now').mockReturnValue(Date.now());
    const { opened, notices } = start({ heartbeatMs: 100, pongMs: 10 });
    await opened(2);
    expect(notices[0]).toContain('stopped answering');
  });
});
