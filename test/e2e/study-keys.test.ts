import { eventually } from '../support/anki';
import { useApp } from '../support/app';
import { seedNote } from '../support/seed';
import { ratingsOf, seedModel } from '../support/view';

// On the store, where a rating can be undone, so that a stray U would show.
const app = useApp('store');
const SCRIPT = '<script>window.ran = true</script>';

let serial = 0;
/** A sitting on two cards of a new note type, which ask "one" and "two". */
async function study(front: string, { scripts = true } = {}) {
  const deck = await seedModel(app.anki, `Keys ${++serial}`, front);
  const cards: number[] = [];
  for (const Front of ['one', 'two'])
    cards.push((await seedNote(app.anki, { deck, model: deck, fields: { Front, Back: 'un été' } })).card);
  const tab = await app.open('/');
  await tab.click(new RegExp(`^${deck} 2 new`));
  if (scripts) for (const name of ['Run scripts', 'Turn on']) await tab.click(name);
  await tab.shows('one');
  return {
    ...tab,
    viewHasKeyboard: () => tab.page.locator('main:focus').waitFor(),
    firstRatings: () => ratingsOf(app.anki, cards[0]!),
  };
}

describe.each([
  ['on', true],
  ['off', false],
])('a type-in card with scripts %s', (_, scripts) => {
  async function atSecondCard() {
    const tab = await study(`{{Front}}{{type:Back}}${SCRIPT}`, { scripts });
    for (const name of ['Show answer', 'Easy']) await tab.click(name);
    await tab.card.locator('input#typeans:focus').waitFor();
    return tab;
  }

  test('takes what is typed, even while the box has no focus', async () => {
    const tab = await atSecondCard();
    await tab.page.getByRole('heading').click();
    await tab.page.keyboard.type('un', { delay: 100 });
    expect(await tab.card.getByRole('textbox').inputValue()).toBe('un');
    await tab.press('Enter');
    await tab.card.locator('.typeGood').getByText('un').first().waitFor();
    expect(await tab.firstRatings()).toEqual([4]);
  });

  test('leaves Ctrl+Z to the text while there is some, and then undoes the review', async () => {
    const tab = await atSecondCard();
    const { keyboard } = tab.page;
    await keyboard.type('u');
    await tab.press('Control+z');
    expect(await tab.card.getByRole('textbox').inputValue()).toBe('');
    expect(await tab.firstRatings()).toEqual([4]);

    await keyboard.down('Control');
    if (scripts) await tab.viewHasKeyboard();
    await keyboard.press('z');
    await keyboard.up('Control');
    await tab.shows('one');
    expect(await tab.firstRatings()).toEqual([]);
  });
});

test('the keys work after a click that a script stops', async () => {
  const tab = await study(
    `{{Front}} <a href="#" onclick="event.stopPropagation(); this.textContent = 'opened'">gap</a>${SCRIPT}`,
  );
  await tab.card.getByText('gap').click();
  await tab.shows('opened');
  await tab.viewHasKeyboard();
  for (const key of ['Space', '4']) await tab.press(key);
  expect(await tab.firstRatings()).toEqual([4]);
});

test('E opens the editor without typing in it, and the saved card returns on its answer', async () => {
  const tab = await study(`{{Front}}${SCRIPT}`);
  for (const key of ['Space', 'e']) await tab.press(key);
  const field = (name: string) => tab.page.getByRole('dialog').getByRole('textbox', { name });
  expect(await field('Front').textContent()).toBe('one');
  await field('Back').fill('mended');
  await tab.click(/^Save/);
  await tab.page.getByRole('dialog').waitFor({ state: 'detached' });
  await tab.shows('mended');
  await tab.press('4');
  expect(await tab.firstRatings()).toEqual([4]);
});

test('the keys work after a click on a tick box of the card', async () => {
  const tab = await study('{{Front}}<input type=checkbox>', { scripts: false });
  await tab.card.getByRole('checkbox').check();
  await tab.page.keyboard.press('s');
  await tab.shows('two');
});

test("Alt+1 reaches a card's script and rates nothing, and H opens hints that a script draws", async () => {
  const hint = (name: string) =>
    `<a href="#" class="hint" onclick="${name}.hidden = !${name}.hidden"></a><p id=${name} hidden>${name} hint</p>`;
  const tab = await study(`{{Front}}${hint('first')}${hint('second')}<script>
    document.onkeydown = (event) => event.altKey && event.keyCode === 49 && qa.append('by ' + event.code)</script>`);
  for (const key of ['Space', 'Alt+1']) await tab.press(key);
  await tab.shows('by Digit1');
  for (const name of ['first', 'second']) {
    expect(await tab.card.getByText(`${name} hint`).isVisible()).toBe(false);
    await tab.press('h');
    await tab.shows(`${name} hint`);
  }
  expect(await tab.firstRatings()).toEqual([]);
});

test('H is left to a script that takes it', async () => {
  const tab = await study(`{{Front}}<a class="hint" onclick="qa.append('clicked')"></a><script>
    document.onkeydown = ({ key }) => qa.append('[' + key + ']')</script>`);
  for (const key of ['h', 'j']) await tab.press(key);
  await eventually(async () => expect(await tab.card.locator('#qa').innerText()).toBe('one[h][j]'));
});

test('a card says above it that its scripts are off, until they are declined', async () => {
  const tab = await study(`{{Front}}${SCRIPT}`, { scripts: false });
  const reminder = tab.page.getByText('scripts are off');
  await reminder.waitFor();
  for (const name of ['Not now', 'Skip']) await tab.click(name);
  await tab.shows('two');
  expect(await reminder.count()).toBe(0);
  for (const name of ['Run scripts', 'Turn on']) await tab.click(name);
  await eventually(async () =>
    expect(await tab.card.locator('body').evaluate(() => 'ran' in window)).toBe(true),
  );
});
