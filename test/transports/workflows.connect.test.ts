import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, startAnki, target } from '../support/anki';
import { noisePng } from '../support/files';
import { tempFolder } from '../support/folders';
import { overHttp, overStdio } from '../support/process';
import { cardOf, noteOf, seedNote } from '../support/seed';

const ARABIC = Object.entries({
  كتاب: 'book',
  قلم: 'pen',
  بيت: 'house',
  ماء: 'water',
  شمس: 'sun',
  قمر: 'moon',
  باب: 'door',
  خبز: 'bread',
  بحر: 'sea',
  جبل: 'mountain',
});

describe.each([
  ['stdio', overStdio],
  ['HTTP', overHttp],
])('an assistant over %s', (_name, connect) => {
  let anki, t;
  beforeAll(async () => {
    anki = await startAnki();
    t = await connect({ env: anki.env });
  });
  afterAll(async () => {
    await t?.stop();
    await anki?.stop();
  });

  it('reviews a deck', async () => {
    const answers = { Peru: 'Lima', Chile: 'Santiago', Cuba: 'Havana' };
    for (const [Front, Back] of Object.entries(answers))
      await seedNote(anki, { deck: 'Capitals', fields: { Front, Back } });

    const { cards } = await t.call('get_due_cards', { deck_name: 'Capitals', include_new: true });
    expect(JSON.stringify(cards)).not.toMatch(/Lima|Santiago|Havana/);
    for (const { cardId, front } of cards) {
      expect((await t.call('present_card', { card_id: cardId, show_answer: true })).card.back).toBe(
        answers[front],
      );
      await t.call('rate_card', { card_id: cardId, rating: 4 });
    }
    expect(await anki.python('result = col.db.list("select ease from revlog")')).toEqual([4, 4, 4]);
    expect((await t.call('get_due_cards', { deck_name: 'Capitals', include_new: true })).cards).toEqual([]);
  });

  it('creates a right-to-left note type and adds ten Arabic cards', async () => {
    await t.call('createModel', {
      modelName: 'Arabic',
      inOrderFields: ['كلمة', 'Meaning'],
      cardTemplates: [{ Name: 'Read', Front: '{{كلمة}}', Back: '{{FrontSide}}<hr id=answer>{{Meaning}}' }],
      css: '.card { direction: rtl; }',
    });
    await t.call('createDeck', { deckName: 'العربية' });
    const notes = ARABIC.map(([كلمة, Meaning]) => ({ fields: { كلمة, Meaning } }));
    expect(await t.call('addNotes', { deckName: 'العربية', modelName: 'Arabic', notes })).toMatchObject({
      created: 10,
    });

    const cards = await anki.call('findCards', { query: 'deck:العربية' });
    expect(cards).toHaveLength(10);
    expect((await cardOf(anki, Math.min(...cards))).question).toMatch(/direction: rtl.*كتاب/s);
  });

  it("puts a local picture on the note selected in Anki's Browser", async () => {
    const { note } = await seedNote(anki, { fields: { Front: 'heart', Back: 'corazón' } });
    if (target === 'desktop') await anki.call('guiBrowse', { query: `nid:${note}` });
    else anki.front.stub('guiSelectedNotes', [note]);
    const [path, picture] = [join(tempFolder(), 'Heart.png'), noisePng()];
    writeFileSync(path, picture);

    await eventually(async () => expect((await t.call('guiSelectedNotes')).noteIds).toEqual([note]));
    const { filename } = await t.call('storeMediaFile', { filename: 'Heart.png', path });
    const [{ fields }] = (await t.call('notesInfo', { notes: [note] })).notes;
    const Back = `${fields.Back.value}<br><img src="${filename}">`;
    await t.call('updateNoteFields', { note: { id: note, fields: { Back } } });

    await eventually(async () => expect((await noteOf(anki, note)).fields.Back.value).toBe(Back));
    expect(await anki.call('retrieveMediaFile', { filename })).toBe(picture.toString('base64'));
  });
});
