import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomBytes } from 'node:crypto';
import type { Environment } from '../../src/config/settings';
import { startAnki } from '../support/anki';
import { partsOf } from '../support/chat';
import { tempFolder } from '../support/folders';
import { overHttp } from '../support/process';
import { fileWith } from '../support/transfer';
import { useChats } from '../support/view';
import { allPages } from '../support/pages';

const PHONE = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

const chats = useChats();
const stops: (() => unknown)[] = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

async function serve(env?: Environment) {
  const server = await overHttp({ env });
  stops.push(server.stop);
  return {
    ...server,
    cards: (q?: string) => allPages(server.call, 'list_cards', { q, limit: 500 }),
  };
}

let server: Awaited<ReturnType<typeof serve>>;
// With a public name, callers may name no file on the server. The page must work all the same.
beforeAll(async () => (server = await serve({ ALLOWED_HOSTS: 'cards.example' })));

async function onPhone(address: string) {
  const page = await chats.browser.newPage(PHONE);
  await page.goto(address);
  const parts = partsOf(page, page);
  return {
    ...parts,
    says: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    open: (tab: string) => page.getByRole('navigation').getByRole('button', { name: tab }).click(),
    choose: (path: string) => page.locator('input[type=file]').setInputFiles(path),
  };
}

test('a newcomer imports a list, studies, fixes a card and exports a deck that Anki opens', async () => {
  const { page, ...phone } = await onPhone(server.origin);
  await phone.says('Welcome to ankimcp');
  expect(page.url()).toBe(`${server.origin}/study`);
  await phone.says('Using Anki? It is not connected.');
  expect(await page.getByText('2055492159').isVisible()).toBe(false);
  await phone.click('Connect an assistant');
  await phone.says(`${server.origin}/mcp`);
  await page.goBack();

  const rows = Array.from({ length: 120 }, (_, n) => `語${n},ご${n},"word ${n}, a noun",N5`);
  await phone.choose(fileWith('Words.csv', ['expression,reading,meaning,tags', ...rows, ',,孤,'].join('\n')));
  await phone.says('120 cards to add');
  await phone.says(/^Line 122: /);
  expect(await server.cards()).toEqual([]);
  await phone.click('Add 120 cards');

  await phone.click('Study now');

  for (const [n, rating] of ['Good', 'Again', 'Easy'].entries()) {
    await phone.shows(`語${n}`);
    await phone.click('Show answer');
    await phone.shows(`word ${n}, a noun`);
    await phone.click(rating);
  }
  await phone.click('Edit');
  // Each of these letters is a shortcut outside the editor.
  await page.getByLabel('Front').fill('');
  await page.getByLabel('Front').pressSequentially('us 3');
  await phone.click('Save');
  await phone.shows('us 3');
  await phone.click('Back to decks');
  await phone.button('All cards').waitFor();
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);

  await phone.open('Cards');
  await page.getByLabel('Search the cards').fill('word 2,');
  await phone.says('1 matching card');
  await phone.click(/語2 .* Due in \d+ days/);
  await page.getByLabel('Back').fill('<b>mended</b>');
  await phone.click('Save');
  await phone.says(/^Saved/);
  await page.getByLabel('Search the cards').fill('');
  await phone.says('120 cards');
  await phone.click('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), phone.click('Anki deck')]);
  const path = join(tempFolder(), download.suggestedFilename());
  await download.saveAs(path);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);

  const anki = await startAnki({ target: 'engine' });
  stops.push(anki.stop);
  const found = await anki.python(`
from anki.collection import ImportAnkiPackageOptions, ImportAnkiPackageRequest
options = ImportAnkiPackageOptions(with_scheduling=True)
col.import_anki_package(ImportAnkiPackageRequest(package_path=${JSON.stringify(path)}, options=options))
log = col.db.all("select cid, ease from revlog order by id")
result = [len(col.find_cards("deck:Words")), [[*col.get_card(id).note().fields, ease] for id, ease in log]]`);
  expect(found).toEqual([
    120,
    [
      ['語0', 'word 0, a noun<br>ご0', 3],
      ['語1', 'word 1, a noun<br>ご1', 1],
      ['語2', '&lt;b&gt;mended&lt;/b&gt;', 4],
    ],
  ]);
});

test('a typed card is suspended and deleted, and each step is undone', async () => {
  const { page, ...phone } = await onPhone(`${server.origin}/study#add`);
  await page.getByLabel('Front', { exact: true }).fill('<i>gato');
  await page.getByLabel('Back', { exact: true }).fill('cat');
  await page.getByLabel('Also ask').check();
  await phone.click('Add card');
  await phone.says('Added 2 cards.');

  await phone.open('Cards');
  await phone.click('<i>gato cat New');
  await phone.click('Suspend');
  await phone.click('<i>gato cat Suspended');
  await phone.click('Delete');
  await phone.says(/^Deleted/);
  expect(await server.cards('gato')).toMatchObject([{ front: 'cat' }]);

  await phone.click('Undo');
  await phone.button('<i>gato cat Suspended').waitFor();
  await phone.click('Undo');
  await phone.button('<i>gato cat New').waitFor();
  await phone.click('Undo');
  await phone.says(/^Undone\.$/);
  expect(await server.cards('gato')).toEqual([]);
});

test('a dropped file of many pieces arrives whole, and a bad one is refused by its name', async () => {
  const { page, ...phone } = await onPhone(`${server.origin}/study#add`);
  await phone.choose(fileWith('bad.apkg', 'not a package'));
  await phone.says(/^bad\.apkg is damaged/);

  const backs = Array.from({ length: 8 }, () => `é${randomBytes(50_000).toString('hex')}`);
  await page.evaluate(`
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([${JSON.stringify(backs.map((back, n) => `Q: large ${n}\nA: ${back}\n`).join('\n'))}], '../large.md'));
    dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }))`);
  await phone.click('Add 8 cards');
  await phone.says('Added 8 cards');
  expect((await server.cards('large')).map((card: any) => card.back).reverse()).toEqual(backs);

  await phone.open('Cards');
  await phone.click('Export');
  const [download] = await Promise.all([page.waitForEvent('download'), phone.click('Spreadsheet')]);
  const text = readFileSync(await download.path(), 'utf8');
  expect(backs.filter((back) => text.includes(back))).toHaveLength(8);
  await page.keyboard.press('Escape');
  await phone.click('Undo');
  await phone.says(/^Undone\.$/);
  expect(await server.cards('large')).toEqual([]);
});

test('a table that cannot be guessed is imported by the settings that its refusal names', async () => {
  const { page, ...phone } = await onPhone(`${server.origin}/study#add`);
  const rows = ['sun', 'moon', 'star'].map((word, n) => `${n + 1}~~steered ${word}~~${word.toUpperCase()}`);
  await phone.choose(fileWith('odd.txt', rows.join('\n')));
  await page
    .getByText(/separator/)
    .first()
    .waitFor();
  await page.getByLabel('Separator').fill('~~');
  await page.getByLabel('Front column').selectOption('Column 3');
  await page.getByLabel('Back column').selectOption('Column 2');
  await phone.click('Read again');
  await phone.says('3 cards to add');

  await page.getByLabel('Back column').selectOption('Column 9');
  await phone.click('Read again');
  await phone.says('The table has no column "9"');
  expect(await phone.button('Add 3 cards').count()).toBe(0);
  await page.getByLabel('Back column').selectOption('Column 2');
  await phone.click('Read again');
  await phone.click('Add 3 cards');
  await phone.says('Added 3 cards');
  expect((await server.cards('steered')).map(({ front, back }: any) => [front, back])).toEqual([
    ['STAR', 'steered star'],
    ['MOON', 'steered moon'],
    ['SUN', 'steered sun'],
  ]);
});

test("Anki's export of a note type of its own becomes plain cards, by the columns chosen", async () => {
  const { page, ...phone } = await onPhone(`${server.origin}/study#add`);
  const rows = ['Word\tone\tx\town uno', 'Word\t{{c1::two}} words\tx\town dos'];
  await phone.choose(fileWith('own.txt', ['#separator:tab', '#notetype column:1', ...rows].join('\n')));
  await phone.says(/^Lines 3, 4: .*"Word".* choose its front and back columns/);
  await page.getByLabel('Front column').selectOption('Column 2');
  await page.getByLabel('Back column').selectOption('Column 4');
  await phone.click('Read again');
  await phone.click('Add 2 cards');
  await phone.says('Added 2 cards');
  expect((await server.cards('own ')).map(({ front }: any) => front)).toEqual(['[...] words', 'one']);
});

test('the sample cards start a sitting, and a read-only server shows them but changes nothing', async () => {
  const ANKIMCP_HOME = tempFolder();
  const [fresh, locked] = await Promise.all([
    serve({ ANKIMCP_HOME }),
    serve({ ANKIMCP_HOME, READ_ONLY: 'true' }),
  ]);
  const first = await onPhone(`${fresh.origin}/mcp`);
  await first.click('Try the sample cards');
  await first.shows('Budapest');

  const { page, ...phone } = await onPhone(`${locked.origin}/study#cards`);
  await phone.click('Budapest');
  expect(await page.getByRole('dialog').getByRole('button').allTextContents()).toEqual(['×', 'Suspend']);
  expect(await page.getByRole('navigation').textContent()).not.toContain('Add');
  const request = { action: 'upload', name: 'a.csv', offset: 0, data: '' };
  expect(await locked.fail('study_view', { request })).toContain('read-only');
});

test("in a chat's sandbox a card is edited, and an export stays on the server", async () => {
  await server.call('add_card', { front: 'perro', back: 'dgo' });
  const chat = await chats.study(server, { q: 'perro' });
  await chat.click('Edit');
  await chat.view.getByLabel('Back', { exact: true }).fill('dog');
  await chat.click('Save');
  await chat.view.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await server.cards('perro')).toMatchObject([{ back: 'dog' }]);

  await chat.click('Back to decks');
  await chat.click(/^Cards$/);
  await chat.click('Export');
  await chat.click('Markdown');
  const said = await chat.view.getByText(/^Exported as/).textContent();
  expect(readFileSync(said!.replace('Exported as ', ''), 'utf8')).toContain('Q: perro');
});
