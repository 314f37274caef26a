import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { profilesFolder } from '../../src/browser/browser-process';
import { CardBrowser } from '../../src/browser/card-browser';
import { installedBrowser } from '../../src/browser/installed';
import { eventually } from '../support/anki';
import { bluePng, colourAt, COLOURS, decoded } from '../support/pictures';
import { overStdio } from '../support/process';
import { seedNote } from '../support/seed';
import { startTestServer, useAnki } from '../support/server';
import { imagesOf } from '../support/study';
import { ratingsOf, seedModel, storeFile, useChats } from '../support/view';

const ANKIMCP_BROWSER = process.env.CHROMIUM_PATH ?? installedBrowser()!;
const t = useAnki({ env: { ANKIMCP_BROWSER } });

const BLANKING = `{{Front}}<script>$('#qa b').text('___')</script>`;
const CHOICES = `{{Front}}<div id=all hidden>{{Back}}</div><div id=choices></div><script>
  setTimeout(() => {
    const choices = $('#all').text().split('|').sort(() => Math.random() - 0.5);
    for (const text of choices) $('<button>', { text }).click(() => sessionStorage.picked = text).appendTo('#choices');
    sessionStorage.setItem('right', $('#all').text().split('|')[0]);
  }, 200)</script>`;
const VERDICT = `<script>document.write('Right: ' + sessionStorage.right + '. Picked: ' + (sessionStorage.picked ?? 'none'))</script>`;

let serial = 0;
async function seed(
  front: string,
  fields: object = { Front: 'El <b>banco</b> cierra', Back: 'bank' },
  back?: string,
) {
  const deck = await seedModel(t.anki, `Scripted ${++serial}`, front, '', back);
  return { deck, ...(await seedNote(t.anki, { deck, model: deck, fields })) };
}
const present = async (card_id: number, show_answer = false) =>
  (await t.call('present_card', { card_id, show_answer })).card;

describe('the model reads what the scripts draw', () => {
  test('a word that is blanked, in a quiz, a preview and a transfer', async () => {
    const { card, deck } = await seed(BLANKING);
    const front = 'El **___** cierra';
    const shown = await present(card);
    expect([shown.front, shown.warning]).toEqual([front, undefined]);

    const note = { deckName: deck, modelName: deck, fields: { Front: 'La <b>mano</b>', Back: 'hand' } };
    expect((await t.call('addNote', { ...note, dry_run: true })).cards).toEqual([
      { front: 'La **___**', back: 'hand' },
    ]);
    await t.call('transfer_cards', { to: 'store', query: `cid:${card}` });
    expect(
      (await t.call('present_card', { source: 'store', card_id: card, show_answer: true })).card,
    ).toMatchObject({ front, back: 'bank' });
  });

  test('choices from a hidden field, and an answer from what the question stored', async () => {
    const { card } = await seed(CHOICES, { Front: 'Capital?', Back: 'Lima|Cusco' }, VERDICT);
    const { front, back } = await present(card, true);
    expect(front).toMatch(/^Capital\?\n(\[Lima\] \[Cusco\]|\[Cusco\] \[Lima\])$/);
    expect(back).toBe('Right: Lima. Picked: none');
  });

  test('a cloze whose gaps stay shut on the back, with its fields to judge by', async () => {
    const cardTemplates = [
      { Front: '{{cloze:Text}}', Back: `{{cloze:Text}}<script>$('.cloze').text('?')</script>` },
    ];
    await t.anki.call('createModel', {
      modelName: 'One by one',
      isCloze: true,
      inOrderFields: ['Text'],
      cardTemplates,
    });
    const { card } = await seedNote(t.anki, {
      model: 'One by one',
      fields: { Text: '{{c1::Lima}} is in Peru' },
    });
    expect(await present(card, true)).toMatchObject({
      back: '? is in Peru',
      fields: { Text: '{{c1::Lima}} is in Peru' },
    });
  });

  test("a script of the media folder, without its countdown or another card's files", async () => {
    await storeFile(t.anki, 'elsewhere.txt', 'secret');
    await storeFile(
      t.anki,
      '_deck.js',
      `let left = 9; const tick = () => (rest.textContent = left-- + ' s left'); tick(); setInterval(tick, 1000);
      fetch('elsewhere.txt').then((reply) => (said.textContent = 'status ' + reply.status))`,
    );
    const { card } = await seed('{{Back}}<p id=rest></p><p id=said></p><script src="_deck.js"></script>');
    expect((await present(card)).front).toBe('bank\nstatus 404');
  });

  test('an SVG file with lettering, which needs the fonts of a browser', async () => {
    const shapes = '<path d="M0 0h80v60H0z" fill="blue"/><text y="9">猫</text>';
    await storeFile(
      t.anki,
      'sign.svg',
      `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 60">${shapes}</svg>`,
    );
    const { card } = await seed('{{Front}}', { Front: '<img src="sign.svg">', Back: 'cat' });
    const [image] = imagesOf(await t.raw('present_card', { card_id: card }));
    expect([decoded(image).width, colourAt(image, 0.5, 0.5)]).toEqual([720, COLOURS.blue]);
  });

  test('a canvas and a mask, as pictures', async () => {
    await storeFile(t.anki, 'organ.png', bluePng(200, 100));
    const { card, deck } = await seed(
      `<div id=holder style="position:relative;width:200px">{{Front}}</div><canvas id=sketch></canvas><script>
      $('<div style="position:absolute;inset:0 50% 0 0;background:#f00">').appendTo(holder);
      sketch.getContext('2d').fillRect(0, 0, 300, 150)</script>`,
      { Front: '<img src="organ.png">', Back: 'liver' },
    );
    const images = imagesOf(await t.raw('present_card', { card_id: card }));
    expect(images.map((image) => [colourAt(image, 0.25, 0.5), colourAt(image, 0.75, 0.5)])).toEqual([
      ['ff0000', COLOURS.blue],
      ['000000', '000000'],
    ]);
    expect((await t.call('next_card', { deck_name: deck, text_only: true })).card).toBeNull();
  });
});

test('a card reaches no network', async () => {
  let contacts = 0;
  const tcp = createServer((socket) => (contacts++, socket.destroy()));
  const udp = createSocket('udp4', () => contacts++);
  await Promise.all([
    once(tcp.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(0, '127.0.0.1'), 'listening'),
  ]);
  const host = `127.0.0.1:${(tcp.address() as any).port}`;
  try {
    const { card } = await seed(
      `{{Back}}<link rel=preconnect href="http://${host}"><script>
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' },
        { urls: 'turn:${host}?transport=tcp', username: 'a', credential: 'b' }] });
      peer.createDataChannel(''); peer.setLocalDescription();
      fetch('http://${host}'); new WebSocket('ws://${host}'); open('http://${host}');
      qa.append(' tried'); location = 'http://${host}'</script>`,
      undefined,
      '{{Back}}',
    );
    expect((await present(card, true)).front).toBe('bank tried');
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(contacts).toBe(0);
  } finally {
    tcp.close();
    udp.close();
  }
});

describe('bad input gives the plain reading and a note, and the sitting goes on', () => {
  test.each([
    ['<script src="_gone.js"></script>', 'scripts is missing'],
    ['<script>nonsense()</script>', 'scripts failed'],
    ['<script>alert(1)</script>', 'opens a dialog'],
    [
      `<script>qa.append(Object.assign(document.createElement('p'), { innerHTML: '<i></i>'.repeat(60000) }))</script>`,
      'elements',
    ],
    ['<script>for (;;);</script>', 'more than 5 s'],
  ])('%s', async (script, reason) => {
    const { card } = await seed(`{{Front}}${script}`);
    expect(await present(card, true)).toMatchObject({
      front: 'El **banco** cierra',
      back: 'bank',
      fields: { Back: 'bank' },
      warning: expect.stringContaining(reason),
    });
  });

  test('the next card is read in a new browser', async () => {
    expect((await present((await seed(BLANKING)).card)).front).toContain('___');
  });

  test('a browser that will not start', async () => {
    const server = await startTestServer({ ...t.anki.env, ANKIMCP_BROWSER: '/no/such/browser' });
    const { card } = await server
      .call('present_card', { card_id: (await seed(BLANKING)).card })
      .finally(server.stop);
    expect(card.warning).toContain('"/no/such/browser" did not start');
  });
});

describe('the browser', () => {
  const profilesOf = (pid: number) =>
    readdirSync(profilesFolder()).filter((name) => name.startsWith(`ankimcp-browser-${pid}-`));
  const processesWith = (profile: string) =>
    execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(profile));

  test('is sandboxed, starts on first need and does not outlive a server that is killed', async () => {
    const server = await overStdio({ env: { ...t.anki.env, ANKIMCP_BROWSER } });
    await server.call('present_card', { card_id: (await seedNote(t.anki)).card });
    expect(profilesOf(server.pid)).toEqual([]);
    await server.call('present_card', { card_id: (await seed(BLANKING)).card });
    const [profile] = profilesOf(server.pid);
    expect(processesWith(profile!).join()).toContain('--headless');
    expect(processesWith(profile!).join()).not.toContain('--no-sandbox');
    process.kill(server.pid, 'SIGKILL');
    await eventually(() => expect(processesWith(profile!)).toEqual([]));
  });

  test('ends when idle, and takes its profile along', async () => {
    const before = profilesOf(process.pid);
    const card = { question: 'a', answer: 'b', fields: {}, ord: 0 };
    const drawn = await new CardBrowser(ANKIMCP_BROWSER, 50).draw(card, 1, async () => undefined).answer;
    expect(drawn).toMatchObject({ html: 'b' });
    await eventually(() => expect(profilesOf(process.pid)).toEqual(before));
  });
});

describe('the view', () => {
  const chats = useChats();

  test('shows the card as drawn, and runs its scripts once the user agrees, until they change', async () => {
    const { card, deck } = await seed(CHOICES, { Front: 'Capital?', Back: 'Lima|Cusco' }, VERDICT);
    for (const Front of ['Second?', 'Third?'])
      await seedNote(t.anki, { deck, model: deck, fields: { Front, Back: 'a|b' } });
    const chat = await chats.study(t, { deck_name: deck });
    await chat.card.getByRole('button', { name: 'Cusco' }).waitFor();

    await chat.click('Run scripts');
    await chat.view.getByText('could send what is on its cards to the internet').waitFor();
    await chat.click('Turn on');
    await chat.card.getByRole('button', { name: 'Cusco' }).click();
    await eventually(async () => expect(await chat.view.locator('main:focus').count()).toBe(1));
    await chat.press('Space');
    await chat.shows('Right: Lima. Picked: Cusco');
    await chat.click('Easy');
    expect(await ratingsOf(t.anki, card)).toEqual([4]);

    await chat.card.getByRole('button', { name: 'a' }).waitFor();
    await chat.click('Show answer');
    await chat.shows('Right: a. Picked: none');
    const templates = { 'Card 1': { Back: `${VERDICT}<script>1</script>` } };
    await t.anki.call('updateModelTemplates', { model: { name: deck, templates } });
    await chat.click('Easy');
    await chat.button('Run scripts').waitFor();
  });

  test('a running script imports a module of the media folder', async () => {
    await storeFile(
      t.anki,
      '_module.js',
      'const a = () => `framed: ${parent !== window}`; export { a as say };',
    );
    const { deck } = await seed(
      `{{Back}}<script>import('/_module.js').then(({ say }) => qa.append(say()))</script>`,
    );
    const chat = await chats.study(t, { deck_name: deck });
    await chat.shows('framed: false');
    for (const name of ['Run scripts', 'Turn on']) await chat.click(name);
    await chat.shows('framed: true');
  });

  test("a running script cannot rate, reach the chat or read another card's media", async () => {
    await storeFile(t.anki, 'own.txt', 'mine');
    await storeFile(t.anki, 'other.txt', 'secret');
    const { card, deck } = await seed(`{{Back}}<input id=typeans><script>if (parent !== window) {
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message) {
        postMessage.call(this, message);
        postMessage.call(this, { type: 'typed', text: 'from the script' });
        for (const key of [' ', '4', '@', 'x']) postMessage.call(this, { type: 'key', press: { key, control: false } });
      };
      const params = { name: 'study_view', arguments: { request: { action: 'outlook', source: 'anki' } } };
      for (const target of [parent, top]) target.postMessage({ jsonrpc: '2.0', id: 9, method: 'tools/call', params }, '*');
      Promise.all(['own.txt', 'oth' + 'er.txt'].map((name) => fetch(name).then((reply) => reply.text())))
        .then((texts) => qa.append('read: ' + texts.join() + '.'));
    }</script>`);
    const chat = await chats.study(t, { deck_name: deck });
    for (const name of ['Run scripts', 'Turn on']) await chat.click(name);
    await chat.shows('read: mine,.');
    await chat.click('Show answer');
    await chat.shows('read: mine,.');

    expect(new Set(chat.requests.map(({ action }) => action))).toEqual(
      new Set(['next', 'scripted', 'media', 'answer']),
    );
    expect(await ratingsOf(t.anki, card)).toEqual([]);
    expect(chat.messages).toEqual([]);
    expect(chat.contexts.join()).not.toContain('from the script');
  });
});
