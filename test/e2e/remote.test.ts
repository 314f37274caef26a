import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { freePort, startAnki } from '../support/anki';
import { launchBrowser } from '../support/browser';
import { noisePng } from '../support/files';
import { tempFolder } from '../support/folders';
import { launch, run } from '../support/process';
import { connectAssistant, logInOn } from '../support/remote/assistant';
import { addUser, launchRelay, overTunnel } from '../support/remote/processes';
import { noteOf } from '../support/seed';

const EMAIL = 'ana@example.org';
const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

function stopLater<T extends { stop(): unknown }>(running: T) {
  cleanups.push(() => running.stop());
  return running;
}

test('from a new account to a note in the collection, and on after the relay restarts', async () => {
  const anki = stopLater(await startAnki());
  const browser = await launchBrowser();
  cleanups.push(() => browser.close());
  const page = await browser.newPage();
  const blocked: string[] = [];
  page.on(
    'console',
    (message) => message.text().includes('Content Security') && blocked.push(message.text()),
  );

  const [relayHome, port] = [tempFolder(), await freePort()];
  expect((await addUser(relayHome, EMAIL)).code).toBe(0);
  const relay = stopLater(await launchRelay(relayHome, port));

  const url = `ws://127.0.0.1:${port}`;
  const env = { ...anki.env, ANKIMCP_HOME: tempFolder(), BROWSER: 'none' };
  const login = stopLater(await launch({ args: ['--login', url], env }));
  const [, link, code] = await login.prints(/open (\S+)\nYour code is (\S+)/);
  await page.goto(link!);
  await page.getByText(code!).waitFor();
  await page.getByRole('button', { name: 'Yes, continue' }).click();
  await logInOn(page, EMAIL, 'not the password');
  expect(await page.getByRole('alert').textContent()).toContain('wrong');
  await logInOn(page, EMAIL);
  await page.getByRole('heading', { name: 'Your computer is logged in' }).waitFor();
  expect(await login.exited).toMatchObject({ code: 0, stdout: expect.stringContaining(`as ${EMAIL}`) });

  const tunnel = stopLater(await launch({ entry: 'main-tunnel', env: { ...env, TUNNEL_SERVER_URL: url } }));
  const endpoint = (await tunnel.prints(/this address: (\S+)/))[1]!;
  const assistant = await connectAssistant(endpoint, '<b>Tutor</b>', async (consentLink) => {
    await page.goto(consentLink);
    await page.getByText('<b>Tutor</b>', { exact: true }).waitFor();
    await page.getByRole('button', { name: 'Allow' }).click();
  });
  cleanups.push(() => assistant.client.close());
  expect(blocked).toEqual([]);

  const add = async (Front: string) => {
    const note = { deckName: 'Default', modelName: 'Basic', fields: { Front, Back: 'cat' } };
    const { noteId } = await assistant.call('addNote', note);
    expect((await noteOf(anki, noteId)).fields.Front.value).toBe(Front);
  };
  await add('猫');

  expect((await relay.stop()).code).toBe(0);
  stopLater(await launchRelay(relayHome, port));
  await tunnel.prints(/Connected again/);
  await add('gato');

  // A token that the relay does not know makes the SDK refresh, as an expired one would.
  const spent = assistant.saved.tokens.refresh_token;
  assistant.saved.tokens.access_token = 'stale';
  await add('chat');
  expect(assistant.saved.tokens.refresh_token).not.toBe(spent);

  expect(await run({ args: ['--logout'], env })).toMatchObject({ code: 0, stdout: 'Logged out.\n' });
  expect(existsSync(join(env.ANKIMCP_HOME, 'credentials.json'))).toBe(false);
  expect(await tunnel.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('--login') });
  expect(await assistant.fail('listDecks')).toContain('offline');
}, 300_000);

test('a caller of the newest revision can name files only inside MEDIA_IMPORT_DIR', async () => {
  const anki = stopLater(await startAnki());
  const [inside, outside] = [tempFolder(), tempFolder()];
  for (const folder of [inside, outside]) writeFileSync(join(folder, 'figure.png'), noisePng(4));
  const remote = stopLater(
    await overTunnel({ ...anki.env, MEDIA_IMPORT_DIR: inside }, { versionNegotiation: { mode: 'auto' } }),
  );
  const file = (folder: string) => ({ filename: 'figure.png', path: join(folder, 'figure.png') });

  expect(remote.client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect(await remote.fail('storeMediaFile', file(outside))).toContain('MEDIA_IMPORT_DIR');
  expect(await anki.call('getMediaFilesNames', { pattern: '*.png' })).toEqual([]);
  await remote.call('storeMediaFile', file(inside));
  expect(await anki.call('getMediaFilesNames', { pattern: '*.png' })).toEqual(['figure.png']);

  expect((await remote.tunnel.stop('SIGINT')).code).toBe(0);
  expect(await remote.fail('listDecks')).toContain('offline');
});

test('the relay does not fetch a metadata document from its own machine', async () => {
  const connected = jest.fn((socket) => socket.destroy());
  const site = createServer(connected);
  await once(site.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => site.close());
  const port = await freePort();
  stopLater(await launchRelay(tempFolder(), port));

  const client_id = `https://127.0.0.1:${(site.address() as AddressInfo).port}/client.json`;
  const response = await fetch(`http://127.0.0.1:${port}/authorize?${new URLSearchParams({ client_id })}`);
  expect(await response.text()).toContain('fetch failed');
  expect(connected).not.toHaveBeenCalled();
});

test('accounts are added, listed and removed', async () => {
  const home = tempFolder();
  const relay = (args: string[], input?: string) =>
    run({ args: ['relay', ...args], env: { ANKIMCP_HOME: home }, input });
  const [path] = /\/[\w-]{36}/.exec((await addUser(home, EMAIL)).stdout)!;
  expect((await relay(['set-password', EMAIL], 'another password')).code).toBe(0);
  expect((await relay(['list-users'])).stdout).toBe(`${EMAIL}\t${path}\n`);
  expect((await relay(['remove-user', EMAIL])).code).toBe(0);
  expect((await relay(['list-users'])).stdout).toBe('');
});

test.each([
  [['--tunnel'], /not logged in.*ankimcp --login ws:\/\/127/],
  [['--tunnel', 'http://127.0.0.1:1'], /must be a URL starting with wss:/],
  [['--login'], /Cannot reach http:\/\/127/],
  [['--stdio', '--tunnel'], /cannot be used with/],
  [['relay'], /--public-url/],
  [['relay', 'add-user', EMAIL], /No password was given/],
])('%j fails at once and says why', async (args, message) => {
  expect(await run({ args })).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});
