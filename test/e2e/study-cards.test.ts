import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { occlusionField } from '../../src/cards/occlusion';
import { eventually } from '../support/anki';
import type { Chat } from '../support/chat';
import { noisePng } from '../support/files';
import { bluePng, colourAt, COLOURS } from '../support/pictures';
import { seedNote } from '../support/seed';
import { useAnki } from '../support/server';
import { tones } from '../support/sounds';
import { ratingsOf, seedModel, storeFile, useChats } from '../support/view';

const suite = useAnki();
const chats = useChats();
let serial = 0;

/** Opens the view on a new deck of one note. */
async function study(fields: object, model = 'Basic', options?: Parameters<typeof chats.study>[2]) {
  const deck = `Deck ${++serial}`;
  const { card } = await seedNote(suite.anki, { deck, model, fields });
  const chat = await chats.study(suite, { deck_name: deck }, options);
  return Object.assign(chat, { ratings: () => ratingsOf(suite.anki, card) });
}

const styleOf = (chat: Chat, selector: string, property: string) =>
  chat.card
    .locator(selector)
    .evaluate((node, name) => getComputedStyle(node).getPropertyValue(name), property);

describe('each kind of card is studied, and its review is in the collection', () => {
  test('text, with the style of its note type and a hint', async () => {
    const model = await seedModel(
      suite.anki,
      'Hinted',
      '<p>{{Front}}</p>{{hint:Back}}',
      '.card1 p { color: teal }',
    );
    const chat = await study({ Front: 'Largest planet?', Back: 'Jupiter' }, model);
    await chat.shows('Largest planet?');
    expect(await styleOf(chat, 'p', 'color')).toBe('rgb(0, 128, 128)');
    expect(await chat.card.getByText('Jupiter').isVisible()).toBe(false);
    await chat.card.getByRole('button', { name: 'Back' }).click();
    await chat.shows('Jupiter');

    await chat.click('Show answer');
    expect(await chat.view.locator('.grade small').allTextContents()).toEqual([
      '<1m',
      '<6m',
      '<10m',
      expect.stringMatching(/^\dd$/),
    ]);
    await chat.click('Easy');
    expect(await chat.ratings()).toEqual([4]);
  });

  test('cloze', async () => {
    const chat = await study({ Text: '{{c1::Lima}} is in {{c2::Peru}}' }, 'Cloze');
    await chat.shows('[...] is in Peru');
    expect(await chat.card.locator('#qa').innerHTML()).not.toContain('Lima');
    await chat.click('Show answer');
    await chat.shows('Lima is in Peru');
    await chat.click('Hard');
    expect(await chat.ratings()).toEqual([2]);
  });

  test('math, over several lines and with chemistry, in its own fonts', async () => {
    const chat = await study({
      Front: '\\[a = <br>\\frac{1}{b}\\] \\(\\nonsense{\\)',
      Back: '\\(\\ce{H2O}\\)',
    });
    await chat.card.locator('.katex-display .mfrac').waitFor();
    await chat.shows('\\(\\nonsense{\\)');
    const fonts = await chat.card
      .locator('body')
      .evaluate(() =>
        [...document.fonts].filter(({ status }) => status === 'loaded').map(({ family }) => family),
      );
    expect(fonts).toContain('KaTeX_Math');
    await chat.click('Show answer');
    await chat.card.locator('.katex .msupsub').waitFor();
    await chat.click('Good');
    expect(await chat.ratings()).toEqual([3]);
  });

  test('audio: by its button, by itself on the answer, and again with R', async () => {
    await storeFile(suite.anki, 'short.wav', tones([440], 0.1));
    await storeFile(suite.anki, 'long.wav', tones([660], 0.2));
    const chat = await study({ Front: 'Listen [sound:short.wav]', Back: '[sound:long.wav]' });
    await chat.shows('Listen');
    const view = chat.view.locator('main');
    await view.evaluate(() => {
      const { play } = HTMLMediaElement.prototype;
      const heard: number[] = ((window as any).heard = []);
      HTMLMediaElement.prototype.play = function () {
        this.addEventListener('ended', () => heard.push(this.duration));
        return play.call(this);
      };
    });
    const hears = (lengths: number[]) =>
      eventually(async () => expect(await view.evaluate(() => (window as any).heard)).toEqual(lengths));

    await chat.card.getByRole('button', { name: 'Play sound' }).click();
    await hears([0.1]);
    await chat.click('Show answer');
    await hears([0.1, 0.2]);
    await chat.press('r');
    await hears([0.1, 0.2, 0.1, 0.2]);
    await chat.click('Again');
    expect(await chat.ratings()).toEqual([1]);
  });

  test('type-in, where keys are text and not shortcuts', async () => {
    const chat = await study({ Front: 'Library', Back: 'biblioteca' }, 'Basic (type in the answer)');
    await chat.card.getByRole('textbox').pressSequentially('bibliote<s 1>');
    await chat.press('Enter');
    await chat.card.locator('#typearrow').waitFor();
    expect(await chat.card.locator('.typeBad').allTextContents()).toEqual(['<s 1>']);
    expect(await chat.card.locator('.typeMissed').allTextContents()).toEqual(['ca']);
    await chat.press('1');
    expect(await chat.ratings()).toEqual([1]);
  });

  test('occlusion', async () => {
    await storeFile(suite.anki, 'map.png', bluePng(400, 200));
    const boxes = [0.1, 0.6].map((left) => ({ left, top: 0.25, width: 0.3, height: 0.5 }));
    const chat = await study(
      { Occlusion: occlusionField(boxes), Image: '<img src="map.png">' },
      'Image Occlusion',
    );
    const colours = async () => {
      const data = (await chat.card.locator('img').screenshot()).toString('base64');
      return [0.25, 0.5, 0.75].map((x) => colourAt({ data, mimeType: 'image/png' }, x, 0.5));
    };
    expect(await colours()).toEqual([COLOURS.asked, COLOURS.blue, COLOURS.other]);
    await chat.click('Show answer');
    await chat.card.locator('.masks [fill=none]').waitFor();
    expect(await colours()).toEqual([COLOURS.blue, COLOURS.blue, COLOURS.other]);
    await chat.card.getByRole('button', { name: 'Toggle Masks' }).click();
    expect(await colours()).toEqual([COLOURS.blue, COLOURS.blue, COLOURS.blue]);
    await chat.press('Space');
    await eventually(async () => expect(await chat.ratings()).toEqual([3]));
  });
});

test("a note type's style sheets, fonts and large pictures come from the media folder", async () => {
  await storeFile(
    suite.anki,
    '_deck.css',
    '@font-face { font-family: "Deck"; src: url(_deck.woff2) } p { color: red }',
  );
  await storeFile(
    suite.anki,
    '_deck.woff2',
    readFileSync(require.resolve('katex/dist/fonts/KaTeX_Size3-Regular.woff2')),
  );
  const picture = noisePng(600);
  await storeFile(suite.anki, 'big photo.png', picture);
  const model = await seedModel(
    suite.anki,
    'Styled',
    '<link rel="stylesheet" href="_deck.css"><p>{{Front}}</p>',
  );
  const chat = await study({ Front: '<img src="big%20photo.png">', Back: 'x' }, model);

  const src = await chat.card.locator('img').getAttribute('src');
  expect(src === `data:image/png;base64,${picture.toString('base64')}`).toBe(true);
  expect(chat.requests.filter(({ name }) => name?.startsWith('big'))).toHaveLength(3);
  expect(await styleOf(chat, 'p', 'color')).toBe('rgb(255, 0, 0)');
  await eventually(async () => {
    const fonts = await chat.card
      .locator('p')
      .evaluate(() => [...document.fonts].map((f) => f.family + f.status));
    expect(fonts).toEqual(['Deckloaded']);
  });
});

test("it follows the host's theme, fits a phone and starts right-to-left text on the right", async () => {
  const model = await seedModel(
    suite.anki,
    'Plain',
    '<div id="front">{{Front}}</div>',
    '.card { color: black }',
  );
  const chat = await study({ Front: 'שלום!', Back: 'Hello' }, model, { theme: 'dark', width: 320 });
  await chat.click('Show answer');
  await chat.shows('Hello');
  expect(await styleOf(chat, 'body', 'color')).toBe('rgb(244, 244, 244)');
  expect(await chat.view.locator('html').evaluate((html) => html.scrollWidth)).toBe(320);
  const textStart = await chat.card.locator('#front').evaluate((node) => {
    const range = new Range();
    range.selectNodeContents(node);
    return range.getBoundingClientRect().left;
  });
  expect(textStart).toBeGreaterThan(160);

  const styles = { variables: { '--color-background-primary': 'rgb(1, 2, 3)' } };
  await chat.page.evaluate((changes) => (window as any).changeContext(changes), { theme: 'light', styles });
  await eventually(async () => expect(await styleOf(chat, 'body', 'color')).toBe('rgb(0, 0, 0)'));
  const background = await chat.view
    .locator('body')
    .evaluate((body) => getComputedStyle(body).backgroundColor);
  expect(background).toBe('rgb(1, 2, 3)');
});

describe('bad input gives a note, and the sitting goes on', () => {
  test('missing, damaged, huge and remote files', async () => {
    const huge = bluePng(1, 1);
    huge.writeUInt32BE(20_000, 16);
    huge.writeUInt32BE(20_000, 20);
    await storeFile(suite.anki, 'huge.png', huge);
    await storeFile(suite.anki, 'damaged.png', 'not a picture');
    const sources = [
      'gone.png',
      'damaged.png',
      'huge.png',
      `${suite.anki.env.ANKI_CONNECT_URL}/web.png`,
      '../up.png',
    ];
    const chat = await study({
      Front: sources.map((src) => `<img src="${src}">`).join(''),
      Back: '[sound:gone.mp3]',
    });
    await chat.shows('gone.png');
    expect(await chat.card.locator('.view-note').allTextContents()).toEqual([
      expect.stringContaining('"gone.png" is missing'),
      expect.stringContaining('"damaged.png" is damaged'),
      expect.stringContaining('"huge.png" is too large'),
      expect.stringContaining('from the web'),
      expect.stringContaining('../up.png'),
    ]);
    await chat.click('Show answer');
    await chat.view.getByText('"gone.mp3" is missing').waitFor();
    await chat.click('Good');
    expect(await chat.ratings()).toEqual([3]);
  });

  test('a template that only its script fills in', async () => {
    const model = await seedModel(suite.anki, 'Scripted', '<script>document.write("{{Front}}")</script>');
    const chat = await study({ Front: 'unseen', Back: 'back' }, model);
    await chat.shows('drawn by a script');
  });

  test('a broken template', async () => {
    const model = await seedModel(suite.anki, 'Broken', '{{nosuchfilter:Front}}{{#Back}}{{/Back}}');
    const { card } = await seedNote(suite.anki, { deck: 'Broken', model });
    await suite.anki.python(`
from anki.notetypes_pb2 import Notetype
config = Notetype.Template.Config(q_format="{{#Front}}", a_format="{{Back}}").SerializeToString().hex()
col.db.execute(f"update templates set config = x'{config}' where ntid = ?", col.models.id_for_name("Broken"))
col.close()
col.reopen()`);
    const chat = await chats.study(suite, { deck_name: 'Broken' });
    await chat.shows('template has a problem');
    await chat.click('Show answer');
    await chat.click('Easy');
    expect(await ratingsOf(suite.anki, card)).toEqual([4]);
  });

  test('an empty deck, and one that does not exist', async () => {
    await suite.anki.call('createDeck', { deck: 'Empty' });
    const empty = await chats.study(suite, { deck_name: 'Empty' });
    await empty.view.getByText('Nothing is due').waitFor();

    const misspelt = await chats.study(suite, { deck_name: 'Emty' });
    await misspelt.view.getByText('There is no deck "Emty"').waitFor();
    await misspelt.click(/^Empty/);
    await misspelt.view.getByText('Nothing is due').waitFor();
  });
});

test.each([true, false])(
  'a card reaches neither the network nor the tools (host policy: %s)',
  async (policy) => {
    let contacts = 0;
    const tcp = createServer((socket) => (contacts++, socket.destroy()));
    const udp = createSocket('udp4', () => contacts++);
    await Promise.all([
      once(tcp.listen(0, '127.0.0.1'), 'listening'),
      once(udp.bind(0, '127.0.0.1'), 'listening'),
    ]);
    const url = `http://127.0.0.1:${(tcp.address() as any).port}/`;
    const call = `{jsonrpc:'2.0',id:99,method:'tools/call',params:{name:'study_view',arguments:{request:'card'}}}`;
    const script = `document.title='ran';top.postMessage(${call},'*');fetch('${url}');location='${url}';
    p=new RTCPeerConnection({iceServers:[{urls:'stun:127.0.0.1:${udp.address().port}'}]});
    p.createDataChannel('');p.setLocalDescription()`;
    const model = await seedModel(
      suite.anki,
      `Reaching ${policy}`,
      `{{Front}}<script>${script}</script><script src="${url}"></script><img src="data:," onerror="${script}">
    <meta http-equiv="refresh" content="0;url=${url}"><base href="${url}">
    ${['stylesheet', 'prefetch', 'preconnect', 'preload', 'icon'].map((rel) => `<link rel="${rel}" href="${url}">`).join('')}
    <img src="${url}" srcset="${url} 2x"><video src="${url}" poster="${url}"></video><input type="image" src="${url}">
    <iframe src="${url}"></iframe><iframe srcdoc="<link rel=preconnect href=${url}>"></iframe>
    <object data="${url}"></object><embed src="${url}"><table background="${url}"><td>cell</table>
    <svg width="90" height="20"><image href="${url}"/><use href="${url}#a"/><a href="${url}"><text y="15">drawn</text></a></svg>
    <a href="${url}" ping="${url}">link</a> <a href="javascript:${script}">code</a>
    <form action="${url}"><button formaction="${url}">send</button></form>
    <p style="background:image-set('${url}' 1x);cursor:url(${url}),auto;font-family:Far">styled</p>`,
      `@import "${url}"; @font-face { font-family: Far; src: url(${url}) } .card { background: u\\72l(${url}) }`,
    );
    try {
      const chat = await study({ Front: 'Harmless', Back: 'back' }, model, { policy });
      for (const text of ['drawn', 'link', 'code', 'send', 'styled']) {
        await chat.card.getByText(text, { exact: true }).click();
      }
      // Even markup that got past the sanitizer runs nothing.
      await chat.card.locator('#qa').evaluate((stage, code) => {
        stage.append(Object.assign(document.createElement('script'), { text: code }));
      }, script);
      await chat.click('Show answer');
      await chat.shows('back');
      expect(await chat.card.locator('html').evaluate(() => [document.title, origin])).toEqual([
        'Study',
        'null',
      ]);
      await chat.page.waitForTimeout(500);

      expect(contacts).toBe(0);
      expect(chat.requests.map(({ action }) => action)).toEqual(['next', 'answer']);
      // The listener does notice a browser that comes.
      await chat.page.goto(url).catch(() => undefined);
      expect(contacts).toBeGreaterThan(0);
    } finally {
      tcp.close();
      udp.close();
    }
  },
);
