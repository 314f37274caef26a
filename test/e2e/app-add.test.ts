import { onBothCollections, PHONE, violationsOf } from '../support/app';
import { partsOf } from '../support/chat';
import { bring, editorOn, fieldsMatching } from '../support/editor';
import { serveOnLoopback } from '../support/files';
import { bluePng } from '../support/pictures';
import { overHttp } from '../support/process';
import { seedNote } from '../support/seed';
import { tones } from '../support/sounds';
import { useChats } from '../support/view';

onBothCollections((app) => {
  async function open(deck: string) {
    await seedNote(app.anki, { deck, tags: ['seed'] });
    const tab = await app.open(`/add?deck=${deck}`);
    return { ...tab, ...editorOn(tab.page), added: () => fieldsMatching(app.anki, `deck:${deck} -tag:seed`) };
  }

  it('adds a note with bold, math and tags by key, shows its card first, and undoes it', async () => {
    const { page, field, front, back, says, click, added } = await open('Keys');
    await field('Front').click();
    for (const step of ['Is ', '^b', 'x', '^b', ' <3? ', '^m', 'mx^2'])
      await (step[0] === '^' ? page.keyboard.press(`Control+${step[1]}`) : page.keyboard.type(step));
    await page.keyboard.press('Tab');
    await page.keyboard.type('yes\nand no');
    await page.getByLabel('Tags').fill('math easy');
    await front.locator('.katex').waitFor();
    await back.getByText('and no').waitFor();
    expect(await added()).toEqual([]);

    await page.keyboard.press('Control+Enter');
    await says(/^Added “/);
    expect(await added()).toEqual([['Is <b>x</b> &lt;3? \\(x^2\\)', 'yes<br>and no']]);
    expect(await fieldsMatching(app.anki, 'tag:math tag:easy')).toHaveLength(1);
    expect(await field('Front').innerText()).toBe('');
    await click('Undo');
    expect(await added()).toEqual([]);
  });

  it('keeps a half-typed note through another note type, another tab and a reload', async () => {
    const { page, field, front, click, says, added } = await open('Kept');
    await field('Front').fill('Lima is in Peru');
    await page.getByLabel('Note type').selectOption('Cloze');
    await field('Text').waitFor();
    await page.getByRole('link', { name: 'Decks' }).click();
    await page.getByRole('link', { name: 'Add' }).first().click();
    await page.reload();

    await field('Text').press('Control+Home');
    for (let n = 0; n < 'Lima'.length; n++) await page.keyboard.press('Shift+ArrowRight');
    await page.keyboard.press('Control+Shift+C');
    await page.keyboard.type(',');
    await page.keyboard.press('End');
    await page.keyboard.press('Control+Shift+ArrowLeft');
    await click('Cloze');
    await front.getByText('[...], is in Peru').waitFor();
    await click('Card 1 of 2');
    await front.getByText('Lima, is in [...]').waitFor();
    await click('Add card');
    await says(/^Added “/);
    expect(await added()).toEqual([['{{c1::Lima}}, is in {{c2::Peru}}', '']]);
  });

  it('adds once after a lost reply, and a duplicate only when asked to', async () => {
    const { field, click, says, loseReplyTo, added } = await open('Lost');
    await field('Front').fill('twice');
    await click('Add card');
    await field('Front').fill('twice');
    await click('Add card');
    await says('You already have a card with this first field.');
    expect(await added()).toHaveLength(1);
    await click('Add it anyway');
    expect(await added()).toHaveLength(2);

    await field('Front').fill('once');
    await loseReplyTo('addNote');
    await click('Add card');
    await says('What you typed is still here.');
    await click('Add card');
    await says(/^Added “.once/);

    await field('Front').fill('mistiped');
    await loseReplyTo('addNote');
    await click('Add card');
    await field('Front').fill('mistyped');
    await click('Add card');
    await says('The first try had added the card after all.');
    expect(await field('Front').innerText()).toBe('mistyped');
    expect((await added()).map(([first]) => first).sort()).toEqual(['mistiped', 'once', 'twice', 'twice']);
  });

  it('stores a picture, a sound and a new deck only with their note, as one change', async () => {
    const { page, field, front, append, click, says } = await open('Files');
    const stored = () => app.anki.call('getMediaFilesNames', { pattern: 'paste-*' });
    await page.getByLabel('Deck', { exact: true }).selectOption('New deck…');
    await page.getByLabel('Name of the new deck').fill('Birds');
    await append('Front', 'Which bird?');
    await bring(field('Front'), 'paste');
    await field('Front').locator('img[src^="data:image/png"]').waitFor();
    await bring(field('Back'), 'drop', tones([440]), 'song.wav');
    await says('[sound:paste-');
    await bring(field('Back'), 'drop', Buffer.from('words'), 'notes.txt');
    await says('"notes.txt" is not a picture or a sound');
    await page.reload();
    await front.locator('img[src^="data:image/png"]').waitFor();
    expect(await stored()).toEqual([]);

    await click('Add card');
    const [[question, answer]] = (await fieldsMatching(app.anki, 'deck:Birds')) as any;
    const [, filename] = /^Which bird\?<img src="(paste-\d+\.png)">$/.exec(question)!;
    expect(await app.anki.call('retrieveMediaFile', { filename })).toBe(bluePng(40, 30).toString('base64'));
    expect(await stored()).toContain(/^\[sound:(.*\.wav)\]$/.exec(answer)![1]);
    await click('Undo');
    expect(await stored()).toEqual([]);
    expect(await app.anki.call('deckNames')).not.toContain('Birds');
  });

  it('takes only the text of what is pasted from a web page', async () => {
    const site = await serveOnLoopback((_, response) => response.end());
    const { field, click, added } = await open('Pasted');
    const html = `<i>a</i><img data-file="x.png" src="${site.url}/a" onerror="document.title='ran'"><script>1</script>`;
    await bring(field('Front'), 'paste', { 'text/plain': 'a<b\r\nc', 'text/html': '<h1>a</h1>' });
    await bring(field('Back'), 'paste', { 'text/plain': 'a', 'text/html': html });
    await click('Add card');
    await site.stop();
    expect([await added(), site.asked]).toEqual([[['a&lt;b<br>c', '<i>a</i><img src="x.png">']], []]);
  });

  it('hands a list that is dropped beside the fields to the Import page', async () => {
    const { page, says } = await open('Listed');
    await bring(page.getByLabel('Tags'), 'drop', Buffer.from('ibis,a wader\negret,a heron'), 'birds.csv');
    await says('a wader');
    expect(page.url()).toContain('#/import');
  });

  it('draws, moves, resizes and removes masks, by pointer and by key', async () => {
    const { page, front, click, button, added } = await open('Masks');
    await page.getByLabel('Note type').selectOption('Image Occlusion');
    await bring(button('Choose a picture'), 'drop', bluePng(400, 200));
    const picture = page.getByAltText('The picture to mask');
    await picture.waitFor();
    const { x, y } = (await picture.boundingBox())!;
    const drag = async (...[x1, y1, x2, y2]: number[]) => {
      await page.mouse.move(x + x1!, y + y1!);
      await page.mouse.down();
      await page.mouse.move(x + x2!, y + y2!, { steps: 3 });
      await page.mouse.up();
    };
    await drag(40, 20, 120, 60);
    await button('Mask 1: 10% from the left, 10% from the top, 20% wide, 20% high').waitFor();
    await drag(60, 40, 100, 40);
    await drag(158, 58, 198, 58);
    await click('New mask');
    await button(/^Mask 2/).press('Delete');
    await click('New mask');
    for (const key of ['ArrowRight', 'ArrowUp', 'Shift+ArrowDown']) await button(/^Mask 3/).press(key);
    await front.locator('polygon').nth(1).waitFor();
    expect(await violationsOf(page)).toEqual([]);

    await click('Add card');
    expect((await added())[0]!.slice(0, 2)).toEqual([
      '{{c1::image-occlusion:rect:left=0.2000:top=0.1000:width=0.3000:height=0.2000:oi=1}}<br>' +
        '{{c3::image-occlusion:rect:left=0.4100:top=0.5400:width=0.2000:height=0.1100:oi=1}}',
      expect.stringMatching(/^<img src="paste-\d+\.png">$/),
    ]);
  });
});

describe('with no store yet', () => {
  const chats = useChats();

  it.each([[[]], [['--toolsets', 'store']]])('adds and edits the first card, given %j', async (args) => {
    const server = await overHttp({ args });
    const page = await chats.browser.newPage(PHONE);
    try {
      await page.goto(`${server.origin}/study#/add`);
      const { click, field, front, append } = { ...partsOf(page, page), ...editorOn(page) };
      await field('Front').fill('el gato');
      await field('Back').fill('cat');
      await front.getByText('el gato').waitFor();
      await click('Add card');
      await page.getByRole('link', { name: 'Cards' }).click();
      await page.getByText('el gato', { exact: true }).click();
      await append('Back', 's');
      await click(/^Save/);
      expect((await server.call('list_cards', {})).cards).toMatchObject([{ front: 'el gato', back: 'cats' }]);
    } finally {
      await page.close();
      await server.stop();
    }
  });
});
