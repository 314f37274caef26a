import { occlusionField } from '../../../src/content/occlusion';
import { bluePng, colourAt, COLOURS, decoded } from '../../support/pictures';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { imagesOf, seedBasic } from '../../support/study';

const t = useAnki();
const store = (filename: string, bytes: Buffer) =>
  t.anki.call('storeMediaFile', { filename, data: bytes.toString('base64') });

describe('present_card', () => {
  it("follows each card's own template", async () => {
    const { note, cards } = await seedNote(t.anki, {
      model: 'Basic (and reversed card)',
      fields: { Front: 'gato', Back: 'feline' },
      tags: ['animal'],
    });
    expect((await t.call('present_card', { card_id: cards[1] })).card).toEqual({
      cardId: cards[1],
      noteId: note,
      front: 'feline',
      deckName: 'Default',
      modelName: 'Basic (and reversed card)',
      tags: ['animal'],
      currentInterval: 0,
      easeFactor: 2500,
      reviews: 0,
      lapses: 0,
      cardType: 'new',
    });
    const { card } = await t.call('present_card', { card_id: cards[1], show_answer: 'true' });
    expect(card).toMatchObject({ back: 'gato', nextIntervals: { again: '<1m', good: '<10m' } });
  });

  it('keeps the answer of a cloze out of the whole reply', async () => {
    const { card } = await seedNote(t.anki, {
      model: 'Cloze',
      fields: { Text: '{{c1::Lima [sound:Lima.mp3]}} is in {{c2::Peru}} \\(x^2\\)' },
    });
    const result = await t.raw('present_card', { card_id: card, typed_answer: '' });
    expect(result.structuredContent.card.front).toBe('[...] is in Peru \\(x^2\\)');
    expect(JSON.stringify(result)).not.toContain('Lima');
    expect((await t.call('present_card', { card_id: card, show_answer: true })).card.audio).toEqual([
      'Lima.mp3',
    ]);
  });

  it('names the audio of each side, and speech', async () => {
    await t.anki.call('createModel', {
      modelName: 'Listening',
      inOrderFields: ['Word', 'Slow', 'Unused', 'Sentence'],
      cardTemplates: [
        {
          Front: '{{#Unused}}{{Sentence}}{{/Unused}}{{Slow}}{{tts en_US:Word}}',
          Back: '{{FrontSide}}<hr id=answer>{{Sentence}}',
        },
      ],
    });
    const fields = { Word: '<b>cat</b>', Slow: '[sound:a&amp;b.mp3]', Sentence: '[sound:long.mp3]' };
    const { card } = await seedNote(t.anki, { model: 'Listening', fields });
    const audio = async (show_answer) =>
      (await t.call('present_card', { card_id: card, show_answer })).card.audio;
    // A file's name can give the answer away.
    expect(await audio(false)).toEqual(['speech en_US: cat']);
    expect(await audio(true)).toEqual(['a&b.mp3', 'speech en_US: cat', 'long.mp3']);
  });

  it.each([
    ['Lima', true],
    ['lima', false],
    ['Limá', false],
  ])('judges the typed answer %s as Anki does', async (typed, correct) => {
    const fields = { Front: `Capital, typed ${typed}`, Back: '<b>Lima</b>' };
    const { card } = await seedNote(t.anki, { model: 'Basic (type in the answer)', fields });
    const result = await t.call('present_card', { card_id: card, typed_answer: typed });
    expect(result).toMatchObject({ card: { back: 'Lima' }, typedAnswer: { correct, expected: 'Lima' } });
    const ankis = await t.anki.python(`result = col.compare_answer("<b>Lima</b>", "${typed}")`);
    expect(ankis.includes('typearrow')).toBe(!correct);
  });

  it("holds a typed answer against a cloze's gap", async () => {
    const fields = { Text: '{{c1::Quito}} is in {{c2::Ecuador}}', 'Back Extra': 'high up' };
    const { card } = await seedNote(t.anki, { model: 'Cloze', fields });
    const { typedAnswer } = await t.call('present_card', { card_id: card, typed_answer: 'Quito' });
    expect(typedAnswer).toEqual({ correct: true, expected: 'Quito' });
  });

  it('holds a typed answer against the back without its emphasis', async () => {
    const card_id = await seedBasic(t.anki, 'the bank', 'el <b>banco</b>');
    const result = await t.call('present_card', { card_id, typed_answer: 'el banco' });
    expect(result).toMatchObject({ card: { back: 'el **banco**' }, typedAnswer: { correct: true } });
  });

  it("gives LaTeX as its source, without Anki's notice", async () => {
    const card_id = await seedBasic(t.anki, '[latex]Differentiate $x^3$[/latex]');
    expect((await t.call('present_card', { card_id })).card.front).toBe('Differentiate \\(x^3\\)');
  });

  it('sends SVG as a picture, from a file or from the card', async () => {
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 60"><path d="M0 0h90v60H0z" fill="blue"/></svg>';
    await store('flag.svg', Buffer.from(svg));
    const card_id = await seedBasic(t.anki, `<img src="flag.svg">${svg}`);
    const images = imagesOf(await t.raw('present_card', { card_id }));
    expect(images.map((image) => colourAt(image, 0.5, 0.5))).toEqual([COLOURS.blue, COLOURS.blue]);
  });

  it("sends the question's pictures scaled, and the answer's only with the answer", async () => {
    await store('wide map.png', bluePng(2048, 64));
    await store('solution.png', bluePng(8, 8));
    const card_id = await seedBasic(t.anki, '<img src="wide%20map.png">', '<img src="solution.png">');
    const widths = async (show_answer) =>
      imagesOf(await t.raw('present_card', { card_id, show_answer })).map((image) => decoded(image).width);
    expect(await widths(false)).toEqual([1024]);
    expect(await widths(true)).toEqual([8, 1024]);
  });

  it('masks an occlusion until the answer', async () => {
    await store('body.png', bluePng(200, 100));
    const boxes = [0.1, 0.6].map((left) => ({ left, top: 0.2, width: 0.3, height: 0.6 }));
    const fields = { Occlusion: occlusionField(boxes), Image: '<img src="body.png">' };
    const { card } = await seedNote(t.anki, { model: 'Image Occlusion', fields });
    const colours = async (show_answer) =>
      imagesOf(await t.raw('present_card', { card_id: card, show_answer })).map((image) =>
        [0.25, 0.75].map((x) => colourAt(image, x, 0.5)),
      );
    expect(await colours(false)).toEqual([[COLOURS.asked, COLOURS.other]]);
    expect(await colours(true)).toEqual([[COLOURS.blue, COLOURS.other]]);
  });

  it('masks a card of Image Occlusion Enhanced, and sends nothing when its masks are missing', async () => {
    await store('organ.png', bluePng(100, 100));
    await store(
      'q.svg',
      Buffer.from('<svg width="100" height="100"><rect class="qshape" width="50" height="99"/></svg>'),
    );
    const show = async (masks: string) => {
      const html = `<div id="io-overlay"><img src="${masks}"></div><div id="io-original"><img src="organ.png"></div>`;
      return imagesOf(await t.raw('present_card', { card_id: await seedBasic(t.anki, html) }));
    };
    expect((await show('q.svg')).map((image) => colourAt(image, 0.2, 0.5))).toEqual([COLOURS.asked]);
    expect(await show('gone.svg')).toEqual([]);
  });

  it.each([
    ['gone.png', 'missing'],
    ['../collection.anki2', 'missing'],
    ['https://pictures.invalid/a.png', 'on the web'],
    ['data:image/png;base64,aGVsbG8=', 'damaged'],
  ])('says why the picture %s is not sent', async (src, reason) => {
    const result = await t.raw('present_card', {
      card_id: await seedBasic(t.anki, `What? <img src="${src}">`),
    });
    expect(result.structuredContent.card).toMatchObject({
      front: 'What? [image]',
      warning: expect.stringContaining(reason),
    });
    expect(imagesOf(result)).toEqual([]);
  });

  it('says that a card is empty, and what to do', async () => {
    const { note, card } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::gap}}' } });
    await t.anki.call('updateNoteFields', { note: { id: note, fields: { Text: 'no gap' } } });
    expect((await t.call('present_card', { card_id: card })).card).toMatchObject({
      front: '[empty card]',
      warning: expect.stringContaining('Empty Cards'),
    });
  });

  it('names an unknown id', async () => {
    expect(await t.fail('present_card', { card_id: 404 })).toContain('No card has the id 404');
  });
});
