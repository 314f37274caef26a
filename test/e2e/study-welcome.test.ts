import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AnkiPackage } from '../../src/collection';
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
    choose: (path: string) => page.locator('input[type=file]').setInputFiles(path),
  };
}

test('a newcomer imports a list, studies and exports a deck that Anki opens', async () => {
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
  await phone.click('Back to decks');
  await page.getByRole('heading', { name: 'Decks' }).waitFor();
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);

  await phone.click('Options of Words');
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
      ['語2', 'word 2, a noun<br>ご2', 4],
    ],
  ]);
});

test('the sample cards start a sitting, and a read-only server takes no file', async () => {
  const ANKIMCP_HOME = tempFolder();
  const [fresh, locked] = await Promise.all([
    serve({ ANKIMCP_HOME }),
    serve({ ANKIMCP_HOME, READ_ONLY: 'true' }),
  ]);
  const first = await onPhone(`${fresh.origin}/mcp`);
  await first.click('Try the sample cards');
  await first.shows('Budapest');

  const { page, ...phone } = await onPhone(`${locked.origin}/study#/import`);
  await phone.button('All cards').waitFor();
  expect(await page.getByRole('navigation').textContent()).not.toContain('Add');
  expect(await page.locator('input[type=file]').count()).toBe(0);
  const request = { action: 'upload', name: 'a.csv', offset: 0, data: '' };
  expect(await locked.fail('study_view', { request })).toContain('read-only');
});

test("in a chat's sandbox an export stays on the server, and a deck to share has no reviews", async () => {
  await server.call('import_notes', { source: 'store', text: 'perro,dog', deck_name: 'Pets' });
  const [{ card_id }] = await server.cards('perro');
  await server.call('grade_card', { card_id, rating: 'good' });
  const chat = await chats.study(server, { page: 'decks' });
  await chat.click('Options of Pets');
  await chat.click('Export');
  const exportAs = async (kind: string) => {
    await chat.click(kind);
    return (await chat.view.getByText(/^Exported as/).textContent())!.replace('Exported as ', '');
  };
  const reviewsIn = async (kind: string) =>
    AnkiPackage.with(await exportAs(kind), (deck) => deck.reviews().length);

  expect(readFileSync(await exportAs('Markdown'), 'utf8')).toContain('Q: perro');
  expect(await reviewsIn('Anki deck')).toBe(1);
  expect(await chat.view.getByRole('dialog').textContent()).not.toContain('history false');
  expect(await reviewsIn('Deck to share')).toBe(0);
});
