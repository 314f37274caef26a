import { eventually, startAnki } from '../support/anki';
import { partsOf } from '../support/chat';
import { tempFolder } from '../support/folders';
import { launchHttp } from '../support/process';
import { cardOf, seedNote } from '../support/seed';
import { startTestServer, useAnki } from '../support/server';
import { ratingsOf, useChats } from '../support/view';

const suite = useAnki();
const chats = useChats();

/** A deck whose cards ask "<deck> 1", "<deck> 2" and so on. */
async function seedDeck(deck: string, size: number, anki = suite.anki) {
  const cards: number[] = [];
  for (let number = 1; number <= size; number++) {
    const fields = { Front: `${deck} ${number}`, Back: `secret ${number}` };
    cards.push((await seedNote(anki, { deck, fields })).card);
  }
  return { cards, ratings: () => Promise.all(cards.map((card) => ratingsOf(anki, card))) };
}

test('the page is one file of under 900 kB', async () => {
  const { contents } = await suite.client.readResource({ uri: 'ui://ankimcp/study' });
  expect(contents).toMatchObject([{ mimeType: 'text/html;profile=mcp-app' }]);
  expect(Buffer.byteLength(JSON.stringify(contents))).toBeLessThan(900_000);
});

test('a sitting by keyboard ends in a summary, and the model learns no answer early', async () => {
  const deck = await seedDeck('Keys', 2);
  const chat = await chats.study(suite, { deck_name: 'Keys' });
  await chat.shows('Keys 1');
  expect(await chat.view.locator('.counts').textContent()).toBe('2 new 0 learning 0 review ');
  await chat.view.getByRole('heading').click();
  await chat.press('3');
  await chat.press('x');
  expect(chat.messages).toEqual([expect.stringContaining('Front: "Keys 1"')]);
  expect(JSON.stringify([chat.result, chat.contexts, chat.messages])).not.toContain('secret');

  await chat.press('Space');
  await chat.click('Explain this');
  expect(chat.messages[1]).toContain('Back: "secret 1"');
  await chat.press('1');
  await chat.shows('Keys 2');
  expect(await chat.view.locator('.counts').textContent()).toBe('1 new 1 learning 0 review ');
  for (const key of ['Space', '4', 'Enter', 'Space', 'Space', '4']) await chat.press(key);

  await chat.view.getByText('Done for now').waitFor();
  expect(await deck.ratings()).toEqual([[1, 3, 4], [4]]);
  expect(await chat.view.locator('.chart li').allTextContents()).toEqual([
    'Again 1',
    'Hard 0',
    'Good 1',
    'Easy 2',
  ]);
  await chat.view.getByText('75% recalled').waitFor();
  await eventually(() =>
    expect(chat.contexts.at(-1)).toMatch(/finished.*\n.*Again 1, Hard 0, Good 1, Easy 2/),
  );
  expect(chat.contexts.at(-1)).toContain(`Forgot ${deck.cards[0]}: "Keys 1"`);
});

test('flag, suspend and skip', async () => {
  const { cards, ratings } = await seedDeck('Tools', 2);
  const chat = await chats.study(suite, { deck_name: 'Tools' });
  await chat.click('Flag');
  await chat.click('Green');
  await chat.button('Green flag').waitFor();
  await chat.click('Suspend');
  await chat.shows('Tools 2');
  expect(await cardOf(suite.anki, cards[0]!)).toMatchObject({ flags: 3, queue: -1 });
  await chat.click('Undo');
  await chat.shows('Tools 1');
  expect(await cardOf(suite.anki, cards[0]!)).toMatchObject({ queue: 0 });

  await chat.click('Skip');
  await chat.shows('Tools 2');
  await chat.press('s');
  await chat.view.getByText('2 skipped').waitFor();
  await chat.click('Keep studying');
  await chat.shows('Tools 1');
  expect(await ratings()).toEqual([[], []]);
});

test('a double click shows the answer without rating, and rates once', async () => {
  const deck = await seedDeck('Double', 2);
  const chat = await chats.study(suite, { deck_name: 'Double' });
  // Slow enough that the second click lands on the buttons that come next.
  await chat.button('Show answer').dblclick({ delay: 400, position: { x: 20, y: 20 } });
  await chat.button('Good').dblclick({ delay: 400 });
  await chat.shows('Double 2');
  await chat.click('Show answer');
  await chat.button('Easy').evaluate((button: HTMLElement) => [button.click(), button.click()]);
  await chat.shows('Double 1');
  expect(await deck.ratings()).toEqual([[3], [4]]);
  expect(chat.requests.filter(({ action }) => action === 'rate')).toHaveLength(2);
});

test('a failed rating is shown, and trying again records it once', async () => {
  const deck = await seedDeck('Faults', 3);
  const chat = await chats.study(suite, { deck_name: 'Faults' });
  const relay = chat.relay;
  const loseReplyTo = (action: string) => {
    chat.relay = async (request, send) => {
      const reply = await send();
      if (request.action !== action) return reply;
      chat.relay = relay;
      throw new Error('The connection was lost.');
    };
  };

  await chat.click('Show answer');
  await suite.anki.front.stop();
  await chat.click('Easy');
  expect(await chat.view.getByRole('alert').textContent()).toMatch(/open Anki/i);
  await suite.anki.front.start();
  expect(await deck.ratings()).toEqual([[], [], []]);
  await chat.click('Try again');

  for (const lost of ['rate', 'next']) {
    await chat.click('Show answer');
    loseReplyTo(lost);
    await chat.click('Easy');
    await chat.click('Try again');
  }
  await chat.view.getByText('3 reviews').waitFor();
  expect(await deck.ratings()).toEqual([[4], [4], [4]]);
});

test('the summary has the rating of the log, whichever was pressed after a lost reply', async () => {
  const deck = await seedDeck('Lost', 2);
  const chat = await chats.study(suite, { deck_name: 'Lost' });
  const { relay } = chat;
  await chat.click('Show answer');
  chat.relay = (_, send) => send().then(() => Promise.reject(new Error('Lost.')));
  await chat.click('Again');
  chat.relay = () => Promise.reject(new Error('Offline.'));
  await chat.click('Easy');
  chat.relay = relay;
  await chat.click('Try again');
  await chat.click('Finish');
  expect(await chat.view.locator('.chart li').allTextContents()).toEqual([
    'Again 1',
    'Hard 0',
    'Good 0',
    'Easy 0',
  ]);
  expect(await deck.ratings()).toEqual([[1], []]);
});

test('a server that hangs, a card suspended elsewhere, and notices that go away', async () => {
  const deck = await seedDeck('Hang', 2);
  const chat = await chats.study(suite, { deck_name: 'Hang' }, { fakeClock: true });
  const { relay } = chat;
  await chat.shows('Hang 1');
  const hung = new Promise<void>((asked) => (chat.relay = () => new Promise(() => asked())));
  await chat.button('Show answer').click();
  await hung;
  await chat.page.clock.fastForward(21_000);
  await chat.view.getByText('not answering').waitFor();
  chat.relay = relay;
  await chat.click('Try again');

  await suite.anki.call('suspend', { cards: [deck.cards[0]] });
  await chat.click('Good');
  await chat.shows('Hang 2');
  expect(await chat.view.getByRole('status').textContent()).toBe(
    'That card was suspended elsewhere, so it was not rated.',
  );
  await chat.page.clock.fastForward(10_000);
  await chat.view.locator('.notice').waitFor({ state: 'detached' });
  expect(await deck.ratings()).toEqual([[], []]);
});

test('a reload goes on with the sitting, whose summary reads as a person would', async () => {
  await seedNote(suite.anki, { deck: 'Reload', fields: { Front: 'Half is \\(\\frac12\\)', Back: 'x' } });
  await seedDeck('Reload', 1);
  const chat = await chats.study(suite, { deck_name: 'Reload' });
  for (const name of ['Show answer', 'Again', 'Suspend']) await chat.click(name);
  await chat.reload();
  for (const name of ['Show answer', 'Easy']) await chat.click(name);

  await chat.view.getByText('2 reviews').waitFor();
  await chat.view.getByText(/The next card is due in \d days/).waitFor();
  await chat.view.frameLocator('iframe[title=Forgotten]').locator('.katex .mfrac').waitFor();
  await chat.view.frameLocator('iframe[title=Suspended]').getByText('Reload 1').waitFor();
});

test('Undo takes back a flag before a rating, and outlasts a restart of the server', async () => {
  const anki = await startAnki({ target: 'engine' });
  const deck = await seedDeck('Restart', 2, anki);
  const environment = { ...anki.env, ANKIMCP_HOME: anki.env.ANKIMCP_HOME ?? tempFolder() };
  let server = await startTestServer(environment);
  try {
    const chat = await chats.study(server, {});
    for (const name of ['Show answer', 'Easy', 'Flag', 'Red', 'Undo']) await chat.click(name);
    expect(await cardOf(anki, deck.cards[1]!)).toMatchObject({ flags: 0 });
    expect(await deck.ratings()).toEqual([[4], []]);

    await server.stop();
    server = await startTestServer(environment);
    chat.relay = (request) => server.raw('study_view', { request });
    await chat.click('Undo');
    await chat.shows('Restart 1');
    expect(await deck.ratings()).toEqual([[], []]);
  } finally {
    await server.stop();
    await anki.stop();
  }
});

test('on the desktop a rating is left to Anki to undo', async () => {
  await seedDeck('Final', 2);
  const chat = await chats.study(suite, { deck_name: 'Final' });
  await chat.click('Show answer');
  await chat.click('Good');
  expect(await chat.button('Undo').isDisabled()).toBe(true);
});

test('with --collection, even read-only, Undo takes a rating back', async () => {
  const anki = await startAnki({ target: 'engine' });
  const deck = await seedDeck('Undo', 2, anki);
  const server = await startTestServer({ ...anki.env, READ_ONLY: 'true', TOOLSETS: 'anki' });
  try {
    const chat = await chats.study(server, {});
    await chat.click('Show answer');
    await chat.click('Easy');
    await chat.shows('Undo 2');
    expect(await chat.button('Flag').count()).toBe(0);
    for (const name of ['Suspend', 'Undo']) await chat.click(name);
    expect(await cardOf(anki, deck.cards[1]!)).toMatchObject({ queue: 0 });
    await chat.press('Control+z');
    await chat.shows('Undo 1');
    expect(await deck.ratings()).toEqual([[], []]);
    await chat.click('Show answer');
    await chat.click('Hard');
    expect(await deck.ratings()).toEqual([[2], []]);
  } finally {
    await server.stop();
    await anki.stop();
  }
});

test('the store alone: text stays text, a forgotten card returns, and Undo works', async () => {
  const server = await startTestServer({ TOOLSETS: 'store' });
  const reps = async () => (await server.call('list_cards')).cards.map((card: any) => card.reps);
  try {
    await server.call('add_card', { front: 'What does <b>this</b> tag do?', back: 'Bold, as in \\(x^2\\)' });
    const chat = await chats.study(server, {});
    await chat.shows('What does <b>this</b> tag do?');
    await chat.click('Show answer');
    await chat.card.locator('.katex').waitFor();
    const intervals = await chat.view.locator('.grade small').allTextContents();
    expect(intervals).toEqual(['<1m', '<6m', '<10m', expect.stringMatching(/^\d+d$/)]);
    await chat.click('Again');
    await chat.click('Show answer');
    await chat.click('Easy');
    await chat.view.getByText('2 reviews').waitFor();
    expect(await reps()).toEqual([2]);

    await chat.click('Undo');
    await chat.click('Undo');
    await chat.button('Show answer').waitFor();
    expect(await reps()).toEqual([0]);
  } finally {
    await server.stop();
  }
});

describe('/study', () => {
  test('its address is printed, and it asks for the token, lists the decks and records a review', async () => {
    const deck = await seedDeck('Browser::<i>Tab', 1);
    const server = await launchHttp({ env: { ...suite.anki.env, MCP_AUTH_TOKEN: 'open sesame' } });
    const page = await chats.browser.newPage();
    try {
      const [address] = await server.prints(/http:\S+\/study/);
      const tab = partsOf(page, page);
      expect((await page.goto(address))?.status()).toBe(401);
      await page.getByLabel('MCP_AUTH_TOKEN').fill('wrong');
      await tab.click('Unlock');
      await page.getByText('That is not the token').waitFor();
      await page.getByLabel('MCP_AUTH_TOKEN').fill('open sesame');
      await tab.click('Unlock');

      await tab.click('<i>Tab 1 new');
      await tab.press('Space');
      await tab.shows('secret 1');
      expect(await tab.button('Explain this').count()).toBe(0);
      await tab.press('4');
      expect(await deck.ratings()).toEqual([[4]]);

      await page.reload();
      await page.getByText('1 review').waitFor();
      await page.goBack();
      await page.getByRole('heading', { name: 'Decks' }).waitFor();
    } finally {
      await page.close();
      await server.stop();
    }
  });

  test('it is refused to other sites, and absent without its tools', async () => {
    const [server, without] = await Promise.all([launchHttp(), launchHttp({ env: { TOOLSETS: 'decks' } })]);
    try {
      const page = await fetch(`${server.origin}/study`);
      expect(page.status).toBe(200);
      expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
      const foreign = await fetch(`${server.origin}/study`, { headers: { origin: 'https://example.com' } });
      expect(foreign.status).toBe(403);
      expect((await fetch(`${without.origin}/study`)).status).toBe(404);
      expect(without.output.stdout + without.output.stderr).not.toContain('/study');
    } finally {
      await Promise.all([server.stop(), without.stop()]);
    }
  });
});
