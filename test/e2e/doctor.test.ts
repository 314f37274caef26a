import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startAnki, type TestAnki, venvPython } from '../support/anki';
import { run } from '../support/process';
import { newUser, writeWithFolders } from '../support/user';

let anki: TestAnki;
let user: ReturnType<typeof newUser>;
beforeAll(async () => (anki = await startAnki({ apiKey: 'sesame' })));
beforeEach(() => (user = newUser()));
afterAll(() => anki.stop());

const withKey = () => ({ ...anki.env, ANKI_CONNECT_API_KEY: 'sesame' });

/** Each check as "status: detail", by name. */
async function doctor(env: Record<string, string> = {}, ...flags: string[]) {
  const { code, stdout } = await run({ args: ['doctor', '--json', ...flags], env: { ...user.env, ...env } });
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  expect(stdout).not.toContain('sesame');
  return { ok, ...Object.fromEntries(checks.map((c: any) => [c.name, `${c.status}: ${c.detail}`])) };
}
const like = expect.stringMatching;

it('passes when all works, with only a remark on the login, and creates nothing', async () => {
  expect(await doctor({ ...withKey(), ANKIMCP_HOME: join(user.home, 'new') })).toEqual({
    ok: true,
    node: like(`^ok: ${process.versions.node}`),
    settings: 'ok: Toolsets: all',
    link: like('^ok: AnkiConnect.*ankimcp.ankiaddon'),
    home: like(/^ok/),
    anki: like(/^ok: Running/),
    'add-on': like(/^ok: .*version 6/),
    key: 'ok: Accepted',
    profile: like(/^ok: .*Decks: 1/),
    database: like(/^ok: .*srs\.db.*: 0/),
    login: like(/^remark: Not logged in/),
  });
  expect(readdirSync(user.home)).toEqual([]);
});

it('tells a missing key from a closed Anki', async () => {
  expect(await doctor(anki.env)).toMatchObject({
    ok: false,
    anki: like(/^ok/),
    key: like(/^problem: .*Set ANKI_CONNECT_API_KEY/),
  });
});

it("reads from Anki's files why nothing answers", async () => {
  expect(await doctor()).toMatchObject({
    ok: false,
    anki: like(/^problem: .*Open Anki/),
    'add-on': like(/apps\.ankiweb\.net/),
  });
  user.installAnki();
  expect((await doctor())['add-on']).toMatch(/^problem: .*not installed.*2055492159/);

  const meta = join(user.ankiFolder, 'addons21', '2055492159', 'meta.json');
  writeWithFolders(meta, '{ "disabled": true }');
  expect((await doctor())['add-on']).toMatch(/^problem: .*turned off/);
  writeWithFolders(meta, '{ "config": { "webBindPort": 9 } }');
  expect((await doctor())['add-on']).toMatch(/^problem: .*ANKI_CONNECT_URL to http:\/\/localhost:9\./);
});

it('checks only what is configured', async () => {
  const SRS_DB = writeWithFolders(
    join(user.home, 'srs.db'),
    'not a database, but long enough to be read as one',
  );
  expect(await doctor({}, '--toolsets', 'store')).toMatchObject({ ok: true });
  expect(await doctor({ ...withKey(), SRS_DB }, '--toolsets', 'anki')).toMatchObject({ ok: true });
  expect(await doctor({ ...withKey(), SRS_DB })).toMatchObject({ ok: false, database: like(/^problem/) });
  expect(await doctor(withKey(), '--tunnel')).toMatchObject({
    ok: false,
    login: like(/^problem: .*--login/),
  });
});

it('reports a bad setting or home folder as a check', async () => {
  expect(await doctor({ READ_ONLY: 'maybe' })).toMatchObject({
    ok: false,
    settings: like(/READ_ONLY must be/),
  });
  const ANKIMCP_HOME = writeWithFolders(join(user.home, 'a-file'), '');
  expect(await doctor({ ANKIMCP_HOME, TOOLSETS: 'store' })).toMatchObject({
    home: like(/^problem: .*ANKIMCP_HOME/),
    database: like(/^problem/),
  });
});

it('checks the engine and the file with --collection', async () => {
  const env = { ANKI_PYTHON: venvPython };
  expect(await doctor(env, '--collection')).toMatchObject({
    ok: true,
    engine: like(/^ok: Anki \d+.*Python/),
    collection: like(/^ok: .*Decks: 1/),
    sync: like(/^remark: Off/),
  });
  const missing = await doctor(env, '--collection', join(user.home, 'absent.anki2'));
  expect(missing).toMatchObject({ ok: false, collection: like(/^problem: .*absent\.anki2/) });
});

it('tells of the one-time setup of the engine in plain lines', async () => {
  const env = { ...user.env, ANKI_PYTHON: '', PATH: dirname(venvPython), PIP_NO_INDEX: '1' };
  const { stderr } = await run({ args: ['doctor', '--collection'], env });
  expect(stderr).toMatch(/^(Setting up Anki's engine, once: .*\n)+$/);
});

it('says in plain text that no profile is open', async () => {
  await anki.front.closeProfile();
  const { code, stdout } = await run({ args: ['doctor'], env: { ...user.env, ...withKey() } });
  expect(stdout).toMatch(/^ok +key[^]*^PROBLEM +profile .*Open a profile in Anki/m);
  expect(code).toBe(1);
});
