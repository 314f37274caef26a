import { has, onOwnActions } from '../../support/anki';
import { collectionState, lendToFilteredDeck, pictureData, study } from '../../support/history';
import { seedMany, writeThenUndo } from '../../support/managing';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const isAnkiConnect = !onOwnActions;
const USED = [
  'a b.png',
  'said.mp3',
  'linked.png',
  'logo.png',
  'font.woff',
  'deep.png',
  'gato.mp3',
  '_spare.png',
  'latex-1f.png',
  'in-math.png',
];
const files = async () => (await t.anki.call('getMediaFilesNames', { pattern: '*' })).sort();

let homeless: number, twins: number[], cloze: { note: number; cards: number[] };
beforeAll(async () => {
  for (const filename of [...USED, 'orphan.png'])
    await t.anki.call('storeMediaFile', { filename, data: pictureData() });
  await t.anki.call('storeMediaFile', {
    filename: '_more.css',
    data: btoa('b { background: url(deep.png) }'),
  });
  await t.anki.call('createModel', {
    modelName: 'Spoken',
    inOrderFields: ['Word'],
    css: '@import "_more.css"; @font-face { src: url(font.woff) }',
    cardTemplates: [
      { Name: 'Card', Front: '<img src="logo.png">{{Word}}', Back: '<audio src="{{Word}}.mp3">' },
    ],
  });
  await seedNote(t.anki, { model: 'Spoken', fields: { Word: 'gato' } });
  const Back =
    '<img src="a%20b.png">[sound:said.mp3]<a href="linked.png">x</a>[latex]\\includegraphics{in-math.png}[/latex]';
  await seedNote(t.anki, {
    fields: { Front: '<img src="gone.png"><img src="https://example.com/x.png">', Back },
  });
  await seedNote(t.anki, {
    fields: { Front: 'Explain', Back: 'a long answer '.repeat(50) },
    tags: ['leech'],
  });

  twins = await seedMany(t.anki, {
    deck: 'Twins',
    total: 2,
    fields: '["<b>perro</b>" if n else "perro", "dog"]',
  });
  await study(t.anki, (await noteOf(t.anki, twins[1]!)).cards);
  cloze = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::a}} {{c2::b}}' } });
  await study(t.anki, cloze.cards);
  const blank = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::c}}' } });
  await t.anki.python(`
for note, text in ((${cloze.note}, "{{c1::a}} b"), (${blank.note}, "c")):
    note = col.get_note(note)
    note["Text"] = text
    col.update_note(note)
preset = col.decks.get_config(1)
preset["rev"]["perDay"] = 50
col.decks.update_config(preset)`);
  await t.anki.call('createDeck', { deck: 'Void::Inner' });
  homeless = (await seedNote(t.anki)).card;
  await t.anki.python(`col.db.execute("update cards set did = 12345 where id = ${homeless}")`);
  const { cards } = await seedNote(t.anki, { deck: 'Lender::Sub' });
  if (has('filtered decks')) await lendToFilteredDeck(t.anki, 'Cram', cards);
});

it('finds each planted fault and nothing else, and changes nothing', async () => {
  const before = await collectionState(t.anki);
  const { findings } = await t.call('check_collection');
  expect(findings).toMatchObject({
    duplicates: {
      count: 1,
      examples: [
        {
          notes: [
            { note_id: twins[1], reviews: 1 },
            { note_id: twins[0], reviews: 0 },
          ],
        },
      ],
    },
    empty_cards: { count: 2 },
    homeless_cards: { count: 1, examples: [{ card_id: homeless }] },
    missing_media: { count: 1, examples: [{ file: 'gone.png' }] },
    unused_media: { count: 1, examples: ['orphan.png'] },
    long_cards: { count: 1, examples: [{ text: 'Explain' }] },
    leeches: { count: 1 },
    empty_decks: { count: 2, examples: ['Void', 'Void::Inner'] },
    presets: { count: 1, examples: [{ set: { reviews_per_day: 200, scope: 'preset' } }] },
  });
  expect(findings.duplicates.fix).toContain(`[${twins[0]}]`);
  for (const { fix } of Object.values<any>(findings))
    expect(t.tools.some(({ name }) => fix.includes(name))).toBe(true);
  expect(await collectionState(t.anki)).toEqual(before);
});

it('narrows to a search, and still knows the files of other notes', async () => {
  const { findings } = await t.call('check_collection', { query: 'deck:Twins' });
  expect(findings).toMatchObject({
    duplicates: { count: 1 },
    empty_cards: { count: 0 },
    homeless_cards: { count: 0 },
    missing_media: { count: 0 },
    unused_media: { count: 1 },
  });
});

it('gives a card with no deck one by the fix that it names, even the default deck', async () => {
  const finding = async () => (await t.call('check_collection')).findings.homeless_cards;
  const args = JSON.parse(/{.*}/.exec((await finding()).fix)![0]);
  expect(await t.call('changeDeck', { ...args, deck: 'Default' })).toMatchObject({ cardsAffected: 1 });
  expect((await finding()).count).toBe(0);
});

it('clears unused media and empty decks', () =>
  writeThenUndo(t, 'clean_collection', { kinds: ['unused_media', 'empty_decks'] }, async ({ removed }) => {
    expect([removed, await files()]).toEqual([
      { unused_media: 1, empty_decks: 2 },
      [...USED, '_more.css'].sort(),
    ]);
    expect(await t.anki.call('deckNames')).toEqual([
      ...(has('filtered decks') ? ['Cram'] : []),
      'Default',
      'Lender',
      'Lender::Sub',
      'Twins',
    ]);
  }));

it("clears empty cards but never a note's last, where the link can", async () => {
  const args = { kinds: ['empty_cards'] };
  if (isAnkiConnect) return expect(await t.fail('clean_collection', args)).toContain('ankimcp setup anki');
  await writeThenUndo(t, 'clean_collection', args, async ({ removed, message }) => {
    expect([removed, message]).toEqual([{ empty_cards: 1 }, expect.stringContaining('1 note')]);
    expect((await noteOf(t.anki, cloze.note)).cards).toEqual(cloze.cards.slice(0, 1));
  });
});

it('offers no note for deletion that only shares its first field', async () => {
  await seedMany(t.anki, {
    deck: 'Homographs',
    total: 2,
    fields: '["一日", "one day" if n else "the first"]',
  });
  const { duplicates } = (await t.call('check_collection', { query: 'deck:Homographs' })).findings;
  expect(duplicates).toMatchObject({ count: 1, fix: expect.not.stringContaining('deleteNotes') });
});
