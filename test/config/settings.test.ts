import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { loadSettings } from '../../src/config/settings';
import { checkedAddresses, isPublicAddress } from '../../src/net/address-guard';
import { checkMediaFile } from '../../src/toolkit';
import { Guards } from '../../src/transports/http/guards';
import { bindWarnings } from '../../src/transports/http/serve';
import { tempFolder } from '../support/folders';
import { canLink } from '../support/system';

describe('settings', () => {
  it('take flags over variables over defaults', () => {
    expect(loadSettings({ PORT: '4000', HOST: '::1' }, { port: '5000' })).toMatchObject({
      port: 5000,
      host: '::1',
      readOnly: false,
    });
  });

  it('count an empty value or a placeholder as unset', () => {
    const settings = loadSettings(
      { PORT: ' ', SRS_DATABASE_URL: '${user_config.url}', DATABASE_URL: 'postgres://db/x' },
      { port: '' },
    );
    expect(settings).toMatchObject({ port: 3000, storeUrl: undefined, databaseUrl: 'postgres://db/x' });
  });

  it('expand ~, since no shell does', () => {
    expect(loadSettings({ MEDIA_IMPORT_DIR: '~/Pictures' }).importDir).toBe(join(homedir(), 'Pictures'));
  });

  it.each([
    [{ PORT: '80a' }, 'PORT must be a whole number from 0 to 65535, not "80a".'],
    [{ TOOLSETS: 'decks,reviews' }, /one of review, decks.*not "decks,reviews"/],
    [
      { ANKI_SYNC_URL: 'me:hunter2@server' },
      /^ANKI_SYNC_URL must be a URL starting with http:\/\/ or https:\/\/\.$/,
    ],
  ])('refuse %j', (env, message) => expect(() => loadSettings(env)).toThrow(message));

  it('warn of a bind that other computers can reach', () => {
    expect(bindWarnings(loadSettings({ HOST: '127.0.0.2' }))).toEqual([]);
    expect(bindWarnings(loadSettings({ HOST: '0.0.0.0' })).join()).toMatch(/MCP_AUTH_TOKEN.*ALLOWED_HOSTS/);
  });
});

describe('a bind that other computers can reach', () => {
  const admits = (env, peer) =>
    new Guards(loadSettings({ HOST: '0.0.0.0', ...env })).checkPeer(peer) === undefined;

  it('admits none of them by HOST alone, which may have been set for another program', () => {
    const peers = ['192.0.2.7', '::ffff:192.0.2.7', undefined, '127.0.0.1', '::ffff:127.0.0.1', '::1'];
    expect(peers.map((peer) => admits({}, peer))).toEqual([false, false, false, true, true, true]);
  });

  it.each([{ MCP_AUTH_TOKEN: 'secret' }, { ALLOWED_HOSTS: 'localhost' }])('admits them with %j', (env) =>
    expect(admits(env, '192.0.2.7')).toBe(true),
  );
});

describe('allowed origins', () => {
  const guards = new Guards(loadSettings({ ALLOWED_ORIGINS: 'https://*.example.com, vscode-webview://*' }));

  it.each([
    ['https://app.example.com', true],
    ['vscode-webview://abc123', true],
    ['https://a.b.example.com', false],
    ['https://app.exampleXcom', false],
    ['https://app.example.com.evil.example', false],
    ['http://localhost', false],
  ])('%s passes: %s', (origin, passes) => {
    expect(guards.checkSource({ host: '[::1]:3000', origin }) === undefined).toBe(passes);
  });

  it('must be origins', () => {
    expect(() => new Guards(loadSettings({ ALLOWED_ORIGINS: '*' }))).toThrow('not an origin');
  });
});

describe('the address guard', () => {
  it.each(
    '0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.0.1 172.16.0.1 192.168.1.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fe80::1 ff02::1'.split(
      ' ',
    ),
  )('refuses %s', (address) => expect(isPublicAddress(address)).toBe(false));

  const resolvingTo = (...addresses) => ({ resolve: async () => addresses });

  it('judges every address of a name', async () => {
    const url = new URL('https://pictures.example/a.png');
    expect(await checkedAddresses(url, resolvingTo('93.184.216.34', '2606:2800::1'))).toHaveLength(2);
    await expect(checkedAddresses(url, resolvingTo('93.184.216.34', '10.0.0.1'))).rejects.toThrow(
      '10.0.0.1 is a private',
    );
  });

  it.each(['http://2130706433/', 'http://0x7f.1/', 'http://[::ffff:7f00:1]/'])(
    'sees through %s',
    async (url) => {
      await expect(checkedAddresses(new URL(url), resolvingTo())).rejects.toThrow('not allowed');
    },
  );
});

describe('local files', () => {
  const base = tempFolder();
  const [inbox, secret] = [join(base, 'inbox'), join(base, 'inbox-private.png')];
  mkdirSync(inbox);
  writeFileSync(join(inbox, 'a.png'), 'four');
  writeFileSync(secret, '');
  if (canLink) symlinkSync(secret, join(inbox, 'link.png'));
  const check = (path, env, maxBytes = 100) => checkMediaFile(path, loadSettings(env), maxBytes);

  it.each([{ HOST: '0.0.0.0' }, { MCP_TRANSPORT: 'tunnel' }, { ALLOWED_HOSTS: 'cards.example' }])(
    'are closed to callers with %j',
    async (env) => {
      await expect(check(secret, env)).rejects.toThrow('only inside MEDIA_IMPORT_DIR');
      expect(await check('a.png', { ...env, MEDIA_IMPORT_DIR: inbox })).toBe(join(inbox, 'a.png'));
    },
  );

  it.each([secret, '../inbox-private.png', ...(canLink ? ['link.png'] : []), join(base, 'missing.png')])(
    'stay inside the folder for %s',
    async (path) => {
      await expect(check(path, { MEDIA_IMPORT_DIR: inbox })).rejects.toThrow('outside MEDIA_IMPORT_DIR');
    },
  );

  it('have a size limit', async () => {
    await expect(check(join(inbox, 'a.png'), {}, 3)).rejects.toThrow('over the limit');
  });
});
