import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VARIABLES } from '../../../../../src/config/variables';
import { eventually, startAnki, type TestAnki } from '../../../../support/anki';
import { launchDesktop } from '../../../../support/anki/desktop';
import { addonFolder, addonState, stateFile } from '../../../../support/anki/our-addon';
import { root, tempFolder } from '../../../../support/folders';
import { run } from '../../../../support/process';
import { startTestServer, type TestServer } from '../../../../support/server';
import { isWindows } from '../../../../support/system';
import { editorIn } from '../../../../support/windows';

// One user's story. `other` stands where AnkiConnect would be by default, on a collection of its own.
const base = tempFolder();
let anki: Awaited<ReturnType<typeof launchDesktop>>;
let other: TestAnki;
let server: TestServer;

const decks = async () => (await server.call('listDecks')).decks.map(({ name }) => name);
const command = (...args) => run({ args, env: { ANKI_BASE: base, ANKI_LINK: 'addon' } });

beforeAll(async () => {
  other = await startAnki({ target: 'connect' });
  await other.call('createDeck', { deck: 'Through AnkiConnect' });
  jest.replaceProperty(VARIABLES.ankiConnectUrl, 'fallback', other.env.ANKI_CONNECT_URL as any);
  server = await startTestServer({ ...other.env, ANKI_BASE: base });
});
afterAll(() => Promise.all([server?.stop(), other?.stop(), anki?.stop()]));

it('is taken up by a running server after setup and a start of Anki', async () => {
  expect(await decks()).toContain('Through AnkiConnect');
  expect((await command('setup', 'anki', '--yes')).stdout).toContain('Restart Anki');
  anki = await launchDesktop(base);
  expect(await decks()).toEqual(['Default']);

  const version = await anki.python('import anki.buildinfo\nresult = anki.buildinfo.version');
  expect((await server.call('server_status')).anki).toMatchObject({
    via: 'addon',
    reachable: true,
    addon: { version: expect.any(String), anki: version, file: join(root, 'dist', 'ankimcp.ankiaddon') },
  });
  expect(await command('doctor')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Anki ${version}`),
  });
});

it('is enough to add, edit a note that is open in the Browser, review and undo a rating', async () => {
  const fields = { Front: 'gato', Back: 'dog' };
  const { noteId } = await server.call('addNote', { deckName: 'Default', modelName: 'Basic', fields });
  await server.call('guiEditNote', { note: noteId });
  const editor = editorIn(anki, 'Browser');
  // Under Wine, that crashes Qt's web engine.
  if (!isWindows) await editor.putCursorIn(1);
  await server.call('updateNoteFields', { note: { id: noteId, fields: { Back: 'cat' } } });
  await eventually(async () => expect(await editor.shown()).toEqual(['gato', 'cat']));

  const { card } = await server.call('next_card');
  const { changeId } = await server.call('rate_card', { card_id: card.cardId, rating: 4 });
  const stored = `
    card = col.get_card(${card.cardId})
    result = [card.note()["Back"], card.reps, col.db.scalar("select count() from revlog where time > 0")]`;
  expect(await anki.python(stored)).toEqual(['cat', 1, 1]);
  await server.call('undo_change', { change_id: changeId });
  expect(await anki.python(stored)).toEqual(['cat', 0, 0]);
});

it("is updated by Anki's own installer while it runs", async () => {
  const file = JSON.stringify(join(root, 'dist', 'ankimcp.ankiaddon'));
  writeFileSync(join(addonFolder(base), 'outdated.py'), '');
  expect(await anki.python(`result = mw.addonManager.install(${file}).name`)).toBe('ankimcp');
  expect(existsSync(join(addonFolder(base), 'outdated.py'))).toBe(false);
  expect(await decks()).toEqual(['Default']);
});

it('lets Anki quit, and the server goes back to AnkiConnect', async () => {
  const left = readFileSync(stateFile(base));
  expect(await anki.python('mw.progress.single_shot(1, mw.close)\nresult = mw.errors_shown')).toEqual([]);
  await eventually(() => expect(existsSync(stateFile(base))).toBe(false));
  await anki.exited();
  expect(await decks()).toContain('Through AnkiConnect');

  // As after a crash.
  writeFileSync(stateFile(base), left);
  expect((await server.call('server_status')).anki).toMatchObject({ via: 'connect', reachable: true });
});

it('refuses an Anki that is too old, in one line', async () => {
  const gate = join(addonFolder(base), 'addon', '__init__.py');
  writeFileSync(gate, readFileSync(gate, 'utf8').replace(/OLDEST_ANKI = ".*"/, 'OLDEST_ANKI = "99.01"'));
  anki = await launchDesktop(base);
  const entries =
    'result = [each.text() for each in mw.form.menuTools.actions() if "ankimcp" in each.text()]';
  expect(await anki.python(entries)).toEqual([expect.stringContaining('needs Anki 99.01 or later')]);
  expect(addonState(base).port).toBeUndefined();
  expect(await command('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('needs Anki 99.01'),
  });
});
