import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENTS, likeliestFile } from '../../src/commands/setup/clients';
import { ConfigFile } from '../../src/commands/setup/config-file';
import { ankiFolders, type Computer } from '../../src/config/user-folders';
import { nodeProblem } from '../../src/launcher/node-version';
import { tempFolder } from '../support/folders';
import { newUser, writeWithFolders } from '../support/user';
import { onPosix } from '../support/system';

describe('where things are', () => {
  const mac: Computer = { platform: 'darwin', home: '/Users/ana', env: {} };
  const windows: Computer = { platform: 'win32', home: 'C:\\Users\\Ana', env: { APPDATA: 'D:\\Roaming' } };
  const linux: Computer = { platform: 'linux', home: '/home/ana', env: { XDG_CONFIG_HOME: '/xdg' } };

  it.each([
    ['claude-desktop', mac, '/Users/ana/Library/Application Support/Claude/claude_desktop_config.json'],
    ['claude-desktop', windows, 'D:\\Roaming\\Claude\\claude_desktop_config.json'],
    ['claude-code', windows, 'C:\\Users\\Ana\\.claude.json'],
    ['claude-code', { ...linux, env: { CLAUDE_CONFIG_DIR: '/work' } }, '/work/.claude.json'],
    ['cursor', mac, '/Users/ana/.cursor/mcp.json'],
    ['cline', linux, '/xdg/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json'],
    ['cline', { ...linux, env: { CLINE_DATA_DIR: '/data' } }, '/data/settings/cline_mcp_settings.json'],
    ['codex', windows, 'C:\\Users\\Ana\\.codex\\config.toml'],
    ['gemini', mac, '/Users/ana/.gemini/settings.json'],
    ['opencode', windows, 'C:\\Users\\Ana\\.config\\opencode\\opencode.jsonc'],
    ['zed', mac, '/Users/ana/.config/zed/settings.json'],
    ['zed', windows, 'D:\\Roaming\\Zed\\settings.json'],
    ['zed', linux, '/xdg/zed/settings.json'],
    ['vscode', windows, 'D:\\Roaming\\Code\\User\\mcp.json'],
  ] as const)('%s: %#', (client, computer, file) => {
    expect(CLIENTS[client].files(computer).at(-1)).toBe(file);
  });

  it("finds Anki's folder on each system", () => {
    expect([mac, windows, linux].map((computer) => ankiFolders(computer)[0])).toEqual([
      '/Users/ana/Library/Application Support/Anki2',
      'D:\\Roaming\\Anki2',
      '/home/ana/.local/share/Anki2',
    ]);
  });

  it("takes the file of Cline's command line, unless only its extension has run", () => {
    const user = newUser();
    const [shared, extension] = CLIENTS.cline.files(user) as [string, string];
    const chosen = () => likeliestFile(CLIENTS.cline.files(user));
    expect(chosen()).toBe(shared);
    writeWithFolders(extension, '{}');
    expect(chosen()).toBe(extension);
    writeWithFolders(shared, '{}');
    expect(chosen()).toBe(shared);
  });
});

describe('editing a configuration', () => {
  const ENTRY = { command: 'C:\\Program Files\\node.exe', args: ['$& "é".js'] };
  const fileOf = (content: string | Buffer) => writeWithFolders(join(tempFolder(), 'mcp.json'), content);
  const save = async (path: string) => (await ConfigFile.read(path, 'servers')).save(ENTRY);

  it.each([
    ['nothing', ''],
    ['only a comment', '// mine'],
    ['no servers', '{ "theme": "dark" }'],
    ['a comment in an empty section', '{\n  "servers": {\n    // none yet\n  }\n}'],
    ['a comment after the last server', '{\n  "servers": {\n    "a": {} // mine\n  }\n}'],
    ['trailing commas', '{\n  "servers": {\n    "a": { "url": "http://a" },\n  },\n}'],
    ['a byte order mark', '\uFEFF{\r\n\t"servers": {}\r\n}'],
  ])('adds to a file with %s, and loses none of it', async (_, before) => {
    const path = fileOf(before);
    const backup = await save(path);

    expect((await ConfigFile.read(path, 'servers')).entry).toEqual(ENTRY);
    const after = readFileSync(path, 'utf8');
    for (const piece of before.match(/\uFEFF|\/\/ .*|"[^"]*"/g) ?? []) expect(after).toContain(piece);
    expect(readFileSync(backup!, 'utf8')).toBe(before);
    expect(readdirSync(dirname(path))).toHaveLength(2);
  });

  it('follows the indentation and line ends', async () => {
    const path = fileOf('{\r\n\t"servers": {}\r\n}');
    await save(path);
    expect(readFileSync(path, 'utf8')).toContain('\r\n\t\t"ankimcp": {\r\n\t\t\t"command"');
  });

  it.each([
    ['{\n"a": 1\n"b": 2}', /not valid JSON at line 3/],
    ['[]', /does not hold "servers" as an object/],
    ['{"servers": []}', /does not hold "servers" as an object/],
    ['{"servers": {}, "servers": {"a": {}}}', /has a key twice/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /not saved as UTF-8/],
  ])('leaves %j alone', async (content, reason) => {
    const path = fileOf(content);
    await expect(save(path)).rejects.toThrow(reason);
    expect(readFileSync(path)).toEqual(Buffer.from(content));
    expect(readdirSync(dirname(path))).toEqual(['mcp.json']);
  });

  onPosix('writes through a link, and keeps a private file and its backup private', async () => {
    const real = fileOf('{}');
    chmodSync(real, 0o600);
    const link = join(tempFolder(), 'link.json');
    symlinkSync(real, link);

    const backup = await save(link);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(JSON.parse(readFileSync(real, 'utf8')).servers.ankimcp).toEqual(ENTRY);
    expect([real, backup!].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
  });
});

it.each([
  ['18.20.5', '20.19'],
  ['20.18.3', '20.19'],
  ['20.19.0', undefined],
  ['21.7.3', '22.3'],
  ['22.2.0', '22.3'],
  ['22.3.0', undefined],
  ['24.0.0', undefined],
])('on Node %s the launcher asks for %s', (version, needed) => {
  expect(nodeProblem(version, '/bin/node')?.match(/needs Node (\S+)/)?.[1]).toBe(needed);
});
