import { PHONE, useApp, violationsOf, WIDE } from '../support/app';
import { seedNote } from '../support/seed';

const app = useApp();
let card: number;

beforeAll(async () => {
  let note: number;
  ({ note, card } = await seedNote(app.anki, { deck: 'Spanish::Verbs', tags: ['verb'] }));
  await app.server.call('rate_card', { card_id: (await seedNote(app.anki)).card, rating: 3 });
  await app.server.call('updateNoteFields', { note: { id: note, fields: { Back: 'another back' } } });
});

/** Each page, and the buttons that lead through its states. */
const TOURS: [string, (string | RegExp)[]][] = [
  ['/', ['Options of Spanish', 'Export']],
  ['/', [/^Spanish/, 'Show answer', 'Finish']],
  ['/cards?tag=verb', [/^front/]],
  ['/add', []],
  ['/import', []],
  ['/progress', []],
  ['/changes', [/^Edited/]],
  ['/drop', []],
  ['/connect', []],
];

describe.each([
  ['a wide screen, light', WIDE],
  ['a phone, dark', { ...PHONE, colorScheme: 'dark' as const }],
  ['a side bar', { viewport: { width: 267, height: 600 } }],
])('on %s', (_, screen) => {
  it.each(TOURS)('axe finds nothing, and nothing sticks out, at %s after %j', async (address, buttons) => {
    const { page, idle, click } = await app.open(address, { ...screen, reducedMotion: 'reduce' });
    const check = async () => {
      await idle();
      expect(await violationsOf(page)).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(screen.viewport.width);
    };
    await page.getByRole('heading', { level: 1 }).waitFor();
    expect(new URL(page.url()).hash.replace('#', '') || '/').toBe(address);
    await check();
    for (const name of buttons) await click(name).then(check);
  });
});

it('opens a card by keys alone', async () => {
  const { page, says } = await app.open('/cards');
  await says('2 cards');
  await page.getByRole('searchbox').focus();
  // Past the filters, "Choose all", "Practise" and the first row's box.
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  expect(new URL(page.url()).hash).toBe(`#/cards?card=${card}`);
});

it('can be put on a home screen', async () => {
  const { page, says } = await app.open('/');
  await says('Spanish');
  const address = new URL((await page.locator('link[rel=manifest]').getAttribute('href'))!, page.url());
  const session = await page.context().newCDPSession(page);
  const { errors, data } = await session.send('Page.getAppManifest');
  const { display, start_url, icons } = JSON.parse(data!);
  expect([errors, display, new URL(start_url, address).pathname]).toEqual([[], 'standalone', '/study']);
  expect((await fetch(new URL(icons[0].src, address))).headers.get('content-type')).toBe('image/png');
});
