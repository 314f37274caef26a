import { copyFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { cautionAbout, login, logout } from '../../../src/commands/login';
import { loadSettings, type Settings } from '../../../src/config/settings';
import { accessToken } from '../../../src/transports/tunnel/access-token';
import {
  credentialsPath,
  otherRelay,
  otherRelay,
  readCredentials,
} from '../../../src/transports/tunnel/credentials';
import { fixturePath, tempFolder } from '../../support/folders';
import { startStandInRelay, tokenReply, USER } from '../../support/remote/stand-in-relay';

let relay: Awaited<ReturnType<typeof startStandInRelay>>;
let settings: Settings;
let printed: string;

const DEVICE = {
  device_code: 'device',
  user_code: 'ABCD-EFGH',
  verification_uri: 'https://relay.test/device',
  expires_in: 60,
  interval: 0.01,
};
const saved = () => JSON.parse(readFileSync(credentialsPath(settings), 'utf8'));
const settingsFor = (url: string) => loadSettings({ ANKIMCP_HOME: tempFolder(), TUNNEL_SERVER_URL: url });
const script = (...answers: ReturnType<typeof relay.onPost>[]) => (relay.onPost = () => answers.shift()!);

beforeEach(async () => {
  process.env.BROWSER = 'none';
  printed = '';
  jest.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += text)));
  relay = await startStandInRelay();
  settings = settingsFor(relay.url);
});
afterEach(async () => {
  jest.restoreAllMocks();
  await relay.stop();
});

describe('logging in', () => {
  test('polls through pending and dropped replies, then saves a private file that names the relay', async () => {
    settings = settingsFor(`${relay.url}/tunnel/`);
    writeFileSync(credentialsPath(settings), 'damaged', { mode: 0o644 });
    script([200, DEVICE], [400, { error: 'authorization_pending' }], 'drop', [200, tokenReply('one')]);
    await login(settings);

    expect(relay.posts[0]).toEqual({
      path: '/tunnel/auth/device',
      form: { client_id: 'ankimcp-cli', scope: 'openid offline_access' },
    });
    expect(printed).toMatch(/relay.test\/device[^]*ABCD-EFGH[^]*as ana@example.org/);
    expect(saved()).toEqual({
      version: 1,
      relay: settings.tunnelUrl,
      access_token: 'access one',
      refresh_token: 'refresh one',
      expires_at: expect.stringMatching(/Z$/),
      user: USER,
    });
    expect(readdirSync(settings.home)).toEqual(['credentials.json']);
    if (process.platform !== 'win32') expect(statSync(credentialsPath(settings)).mode & 0o777).toBe(0o600);
  });

  test("passes over the ID token of a relay's own provider", async () => {
    script(
      [200, DEVICE],
      [200, { ...tokenReply('one'), token_type: 'Bearer', id_token: 'from.another.issuer' }],
    );
    await login(settings);
    expect(saved().access_token).toBe('access one');
    expect(saved()).not.toHaveProperty('id_token');
  });

  test('stops when the code runs out unapproved', async () => {
    relay.onPost = (form) =>
      form.scope ? [200, { ...DEVICE, expires_in: 1 }] : [400, { error: 'authorization_pending' }];
    await expect(login(settings)).rejects.toThrow(/code expired.*--login/);
  });

  test('goes on when told to slow down', async () => {
    script([200, DEVICE], [400, { error: 'slow_down' }], [200, tokenReply('one')]);
    await login(settings);
    expect(saved().access_token).toBe('access one');
  });

  test.each([
    ['access_denied', /refused the login: access_denied/],
    ['expired_token', /code expired.*--login/],
  ])('stops at %s and saves nothing', async (error, message) => {
    script([200, DEVICE], [400, { error }]);
    await expect(login(settings)).rejects.toThrow(message);
    expect(await readCredentials(settings)).toBeUndefined();
  });

  test('will not open a link that is not a web page', async () => {
    script([200, { ...DEVICE, verification_uri: 'file:///some/program' }]);
    await expect(login(settings)).rejects.toThrow('no usable answer');
  });

  test('does not follow a redirect', async () => {
    script([307, {}, { location: '/elsewhere' }]);
    await expect(login(settings)).rejects.toThrow('HTTP 307');
    expect(relay.posts).toHaveLength(1);
  });

  test("says that the default relay is a third party's, and that ws:// is unencrypted", () => {
    expect(cautionAbout(loadSettings({}).tunnelUrl)).toMatch(/third party.*not been tested/);
    expect(cautionAbout('ws://relay.test')).toContain('not encrypted');
    expect(cautionAbout('wss://relay.test')).toBeUndefined();
    expect(cautionAbout(relay.url)).toBeUndefined();
  });
});

describe('the credentials file', () => {
  const unnamed = {
    access_token: 'a',
    refresh_token: 'r',
    expires_at: '2020-01-01T00:00:00.000Z',
    user: USER,
  };

  test.each([
    ['wss://relay.test', 'logged-in'],
    ['wss://RELAY.test:443/tunnel/', 'logged-in'],
    ['ws://relay.test', 'other-relay'],
    ['wss://relay.test/other', 'other-relay'],
  ])('of format 1, for %s, is %s', async (url, status) => {
    settings = settingsFor(url);
    copyFileSync(fixturePath('credentials-1.json'), credentialsPath(settings));
    const credentials = (await readCredentials(settings))!;
    expect(credentials).toMatchObject({ user: { email: 'ana@example.org' }, relay: 'wss://relay.test' });
    expect(otherRelay(credentials, settings)).toBe(status === 'other-relay' ? 'wss://relay.test' : undefined);
  });

  test('that names no relay is accepted, and then tied to the relay that refreshes it', async () => {
    writeFileSync(credentialsPath(settings), JSON.stringify({ ...unnamed, note: 'kept' }));
    expect(await accessToken(settings, false)).toBe('access new');
    expect(saved()).toMatchObject({ relay: relay.url, note: 'kept' });
  });

  test('of a newer format is refused untouched', async () => {
    writeFileSync(credentialsPath(settings), '{"version":2}');
    for (const attempt of [login, logout, readCredentials]) {
      await expect(attempt(settings)).rejects.toThrow(/format 2.*Update ankimcp/);
    }
    expect([saved(), relay.posts]).toEqual([{ version: 2 }, []]);
  });

  test('is deleted on logout, even when the relay cannot revoke it', async () => {
    writeFileSync(credentialsPath(settings), JSON.stringify({ ...unnamed, relay: relay.url }));
    script('drop');
    await logout(settings);
    await logout(settings);
    expect(existsSync(credentialsPath(settings))).toBe(false);
    expect(printed).toMatch(/did not confirm[^]*not logged in/);
  });

  test("that names no relay counts as the default relay's, and is not for another operator", () => {
    const { tunnelUrl } = loadSettings({});
    const issuerFor = (url: string) => otherRelay({} as any, settingsFor(url));
    expect([issuerFor(tunnelUrl), issuerFor('wss://relay.example.org')]).toEqual([undefined, tunnelUrl]);
  });

  test('that names no relay is sent to none on logout', async () => {
    writeFileSync(credentialsPath(settings), JSON.stringify(unnamed));
    await logout(settings);
    expect([existsSync(credentialsPath(settings)), relay.posts]).toEqual([false, []]);
  });
});
