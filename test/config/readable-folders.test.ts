import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { allowedFolders, allowFolder } from '../../src/config/readable-folders';
import { loadSettings } from '../../src/config/settings';
import { pdfWith, textAt } from '../support/documents';
import { root, tempFolder } from '../support/folders';
import { startTestServer, type TestServer } from '../support/server';
import { fileWith } from '../support/transfer';
import { writeWithFolders } from '../support/user';
import { itWithLinks } from '../support/system';

const REFUSAL = 'is not in a folder that the user has allowed';
const lecture = () => pdfWith([textAt(20, 200, 'Mitosis')]);
const textOf = async (server: TestServer, path: string) =>
  (await server.call('read_document', { path })).pages[0].text;

const servers: TestServer[] = [];
async function serve(env = {}) {
  servers.push(await startTestServer({ ANKIMCP_READ_DIRS: '', ...env }));
  return servers.at(-1)!;
}
afterAll(() => Promise.all(servers.map((server) => server.stop())));

let t: TestServer;
let inbox: string;
beforeAll(async () => {
  t = await serve({ MEDIA_ALLOWED_TYPES: 'application/pdf,text/csv' });
  inbox = join(t.settings.home, 'inbox');
});

it.each([
  ['read_document', lecture, {}],
  ['storeMediaFile', lecture, { filename: 'a.png', page: 1 }],
  ['storeMediaFile', lecture, { filename: 'a.pdf' }],
  ['storeMediaFile', () => fileWith('bank.csv', 'a,b'), { filename: 'a.csv' }],
  ['import_notes', () => fileWith('bank.csv', 'a,b'), { source: 'store' }],
  ['import_notes', () => fileWith('diary.md', 'Q: a\nA: b'), { source: 'store', dry_run: true }],
  ['import_notes', () => fileWith('deck.apkg', 'a'), { source: 'store', dry_run: true }],
])(
  '%s refuses a file elsewhere, in the same words whether or not it exists (%#)',
  async (tool, make, more) => {
    const path = make();
    const refusal = await t.fail(tool, { path, ...more });
    expect(refusal).toContain(REFUSAL);
    expect(refusal).toContain(`ankimcp allow "${dirname(path)}"`);
    expect(await t.fail(tool, { path: pathToFileURL(path).href, ...more })).toContain(REFUSAL);
    const missing = path.replace(/\.\w+$/, '-gone$&');
    expect((await t.fail(tool, { path: missing, ...more })).replace('-gone', '')).toBe(refusal);
  },
);

it('makes the inbox that a refusal names, and reads it, its own exports and the folder it was started in', async () => {
  expect(await t.fail('read_document', { path: lecture() })).toContain(inbox);
  copyFileSync(lecture(), join(inbox, 'moved.pdf'));
  expect(await textOf(t, join(inbox, 'moved.pdf'))).toBe('Mitosis');

  await t.call('add_card', { front: 'uno', back: 'one' });
  const { path } = await t.call('export_notes', { source: 'store', query: 'uno', format: 'csv' });
  const again = { source: 'store', dry_run: true };
  expect(await t.call('import_notes', { path, ...again })).toMatchObject({ skipped: 1 });
  expect(await t.fail('read_document', { path: 'missing.pdf' })).toContain('ENOENT');
});

itWithLinks('judges a link by where it leads, and does not tell what is there', async () => {
  const secret = lecture();
  mkdirSync(inbox, { recursive: true });
  symlinkSync(secret, join(inbox, 'link.pdf'));
  symlinkSync(join(dirname(secret), 'gone.pdf'), join(inbox, 'dangling.pdf'));
  symlinkSync(dirname(secret), join(inbox, 'door'));
  symlinkSync(join(inbox, 'loop.pdf'), join(inbox, 'loop.pdf'));
  writeWithFolders(`${inbox}-private/a.pdf`, readFileSync(secret));

  const names = ['link.pdf', 'dangling.pdf', 'door/lecture.pdf', 'door/gone.pdf', '../inbox-private/a.pdf'];
  for (const name of names)
    expect(await t.fail('read_document', { path: `${inbox}/${name}` })).toContain(REFUSAL);
  expect(await t.fail('read_document', { path: join(inbox, 'loop.pdf') })).toContain('ELOOP');
});

it('keeps a name that a shell would run out of the command that it suggests', async () => {
  const path = join(tempFolder(), '$(echo hi)', 'a.pdf');
  expect(await t.fail('read_document', { path })).toMatch(/ankimcp allow FOLDER$/);
});

itWithLinks(
  'reads ANKIMCP_READ_DIRS, through a link too, and a folder as soon as it is allowed',
  async () => {
    const [first, second, third] = [lecture(), lecture(), lecture()];
    const link = join(tempFolder(), 'my course');
    symlinkSync(dirname(second), link);
    const server = await serve({ ANKIMCP_READ_DIRS: [dirname(first), link].join(delimiter) });
    for (const path of [first, second, join(link, 'lecture.pdf')])
      expect(await textOf(server, path)).toBe('Mitosis');

    expect(await server.fail('read_document', { path: third })).toContain(REFUSAL);
    await allowFolder(server.settings, dirname(third));
    expect(await textOf(server, third)).toBe('Mitosis');
  },
);

it('gives a remote caller the inbox alone, and MEDIA_IMPORT_DIR shuts out all else', async () => {
  const path = lecture();
  const shared = { ANKIMCP_HOME: tempFolder(), ANKIMCP_READ_DIRS: dirname(path) };
  const remote = await serve({ ...shared, MCP_TRANSPORT: 'tunnel' });
  const confined = await serve({ ...shared, MEDIA_IMPORT_DIR: tempFolder() });
  await allowFolder(remote.settings, dirname(path));
  const inInbox = writeWithFolders(join(shared.ANKIMCP_HOME, 'inbox', 'a.pdf'), readFileSync(path));

  expect(await textOf(remote, 'a.pdf')).toBe('Mitosis');
  expect(await remote.fail('read_document', { path })).toContain('remote callers');
  for (const each of [path, inInbox])
    expect(await confined.fail('read_document', { path: each })).toContain('outside MEDIA_IMPORT_DIR');
});

describe('allowed-folders.json', () => {
  it('of format 1 opens', async () => {
    const settings = loadSettings({ ANKIMCP_HOME: tempFolder() });
    copyFileSync(
      join(root, 'test/fixtures/allowed-folders-1.json'),
      join(settings.home, 'allowed-folders.json'),
    );
    expect(await allowedFolders(settings)).toEqual([
      '/home/ana/Downloads',
      '/home/ana/Apuntes de química',
      '/home/ana/lecture.pdf',
    ]);
  });

  it.each(['{"version":2,"folders":["/"]}', '{"vers'])('is refused untouched as %s', async (content) => {
    const settings = loadSettings({ ANKIMCP_HOME: tempFolder() });
    const path = join(settings.home, 'allowed-folders.json');
    writeFileSync(path, content);
    await expect(allowFolder(settings, tempFolder())).rejects.toThrow('damaged, or from a newer ankimcp');
    expect(readFileSync(path, 'utf8')).toBe(content);
  });
});
