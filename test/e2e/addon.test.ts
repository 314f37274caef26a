import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { wantsAddon } from '../../src/collection/anki/links/desktop-link';
import { loadSettings } from '../../src/config/settings';
import { addonFolder, stateFile, unpackAddon } from '../support/anki/our-addon';
import { run } from '../support/process';
import { startTestServer } from '../support/server';
import { newUser, writeWithFolders } from '../support/user';

// What needs no running Anki. The rest is in test/anki/links/addon.

let user: ReturnType<typeof newUser>;
beforeEach(() => (user = newUser()));
const inAddon = (...parts) => join(addonFolder(user.ankiFolder), ...parts);

describe('setup', () => {
  const setup = (args: string[], input?: string) =>
    run({ args: ['setup', ...args], env: { ...user.env, ANKI_LINK: 'addon' }, input });

  it('names ANKI_BASE when there is no Anki', async () => {
    expect(await setup(['anki', '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ANKI_BASE'),
    });
    expect(existsSync(user.ankiFolder)).toBe(false);
  });

  it('asks first, and an update keeps user_files and drops old code', async () => {
    user.installAnki();
    await setup(['anki'], 'n\n');
    expect(existsSync(inAddon())).toBe(false);
    await setup(['anki'], 'y\n');
    expect((await setup(['anki'])).stdout).toContain('already up to date');

    const shipped = readFileSync(inAddon('dispatch.py'), 'utf8');
    for (const file of ['dispatch.py', 'gone.py', 'user_files/paused'])
      writeWithFolders(inAddon(file), 'old');
    writeFileSync(inAddon('meta.json'), '{"disabled": true, "mod": 5}');
    expect(await setup(['anki', '--yes'])).toMatchObject({ code: 0 });
    expect(readFileSync(inAddon('dispatch.py'), 'utf8')).toBe(shipped);
    expect(['gone.py', 'headless', 'user_files/paused'].filter((file) => existsSync(inAddon(file)))).toEqual([
      'user_files/paused',
    ]);
    expect(JSON.parse(readFileSync(inAddon('meta.json'), 'utf8'))).toMatchObject({ disabled: false, mod: 5 });
  });

  it.each([
    ['a second yes', [], 'y\ny\n', true],
    ['no second answer', [], 'y\n', false],
    ['--yes', ['--yes'], '', false],
  ])('of a client offers it, and with %s', async (_, flags, input, installs) => {
    user.installAnki();
    expect(await setup(['cursor', ...flags], input)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('add-on'),
    });
    expect(existsSync(inAddon('manifest.json'))).toBe(installs);
  });
});

describe('a server without a running add-on', () => {
  async function failure(state?: object) {
    if (state) {
      unpackAddon(user.ankiFolder);
      writeWithFolders(stateFile(user.ankiFolder), JSON.stringify(state));
    }
    const server = await startTestServer({ ANKI_BASE: user.ankiFolder, ANKI_LINK: 'addon' });
    return server.fail('findNotes', { query: 'private' }).finally(server.stop);
  }

  it.each([
    ['how to get it', undefined, /not installed.*setup anki.*ankimcp\.ankiaddon/],
    ['to update the add-on', { protocol: 1 }, /too old for this server.*setup anki/],
    ['to update the server', { protocol: 3 }, /too new for this server\. Update ankimcp/],
  ])('says %s', async (_, state, message) => expect(await failure(state)).toMatch(message));

  it("sends nothing of the user's to another program that has got the port", async () => {
    const bodies: string[] = [];
    const stranger = createServer(async (request, reply) => {
      bodies.push(await text(request));
      reply.end('{"outcomes": [], "proof": "a guess"}');
    });
    await once(stranger.listen(0, '127.0.0.1'), 'listening');
    const { port } = stranger.address() as AddressInfo;
    const state = { protocol: 2, version: '1', anki: '1', port, token: 'stale', proof: 'secret' };
    expect(await failure(state).finally(() => stranger.close())).toContain('not running');
    expect(new Set(bodies)).toEqual(new Set(['{"actions":[]}']));
  });
});

it.each([
  [{}, true],
  [{ ANKI_CONNECT_URL: 'http://127.0.0.1:8765/' }, true],
  [{ ANKI_CONNECT_URL: 'http://localhost:8766' }, false],
  [{ ANKI_CONNECT_URL: 'http://localhost:8766', ANKI_LINK: 'addon' }, true],
  [{ ANKI_LINK: 'connect' }, false],
])('with %j, looking for the add-on is %s', (env, wanted) =>
  expect(wantsAddon(loadSettings(env))).toBe(wanted),
);
