import { itWith } from '../../support/anki';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { makeDue } from '../../support/study';

const t = useAnki();

const basic = (Front, Back = '') => ({ deckName: 'Default', modelName: 'Basic', fields: { Front, Back } });

const createType = (modelName, ...fronts) =>
  t.anki.call('createModel', {
    modelName,
    inOrderFields: ['A', 'B'],
    cardTemplates: fronts.map((Front, i) => ({ Name: `Card ${i + 1}`, Front, Back: 'back' })),
  });

const createPreviewDeck = (name, search) =>
  t.anki.python(`
deck = col.sched.get_or_create_filtered_deck(0)
deck.name = "${name}"
deck.config.reschedule = False
del deck.config.search_terms[1:]
deck.config.search_terms[0].search = "${search}"
col.sched.add_or_update_filtered_deck(deck)`);

describe('names that Anki reads otherwise', () => {
  itWith('filtered decks')('never moves a card into a filtered deck, however that is spelt', async () => {
    await createPreviewDeck('Maße', `cid:${(await seedNote(t.anki)).card}`);
    const { card } = await seedNote(t.anki);
    for (const deck of ['maße', 'Maße:', ': Maße', 'Ma\tße', 'MASSE']) {
      expect(await t.fail('changeDeck', { cards: [card], deck })).toContain('"Maße" is a filtered deck');
    }
    expect((await cardOf(t.anki, card)).deckName).toBe('Default');
  });

  it('finds a deck under the name that it was created with, and can undo it', async () => {
    const created = await t.call('createDeck', { deckName: 'Chapter 1:' });
    expect(created).toMatchObject({ deckName: 'Chapter 1', created: true });
    expect(await t.call('deckStats', { deck: 'Chapter 1:' })).toMatchObject({ deck: 'Chapter 1' });
    await t.call('undo_change', { change_id: created.changeId });
    expect(await t.anki.call('deckNames')).not.toContain('Chapter 1');
  });

  it('keeps the Turkish dotless i apart', async () => {
    await t.call('createDeck', { deckName: 'kır' });
    expect(await t.call('createDeck', { deckName: 'kir' })).toMatchObject({ deckName: 'kir', created: true });
  });

  it('finds a note type whose name ends in a space', async () => {
    await createType('Shared ', '{{A}}');
    expect(await t.call('modelFieldNames', { modelName: 'Shared ' })).toMatchObject({ modelName: 'Shared ' });
  });
});

describe('templates', () => {
  it('refuses a cloze template in a type that is not cloze', async () => {
    const cardTemplates = [{ Name: 'Gap', Front: '{{cloze:Text}}', Back: '{{cloze:Text}}' }];
    const model = { modelName: 'Gaps', inOrderFields: ['Text'], cardTemplates };
    expect(await t.fail('createModel', model)).toContain('set isCloze');
    expect(await t.anki.call('modelNames')).not.toContain('Gaps');
  });

  itWith('editing of note types')('says when a deck override takes the cards elsewhere', async () => {
    await createType('Routed', '{{A}}');
    await t.anki.python(`
model = col.models.by_name("Routed")
model["tmpls"][0]["did"] = col.decks.id("Elsewhere")
col.models.update_dict(model)`);
    const added = await t.call('addNote', { deckName: 'Default', modelName: 'Routed', fields: { A: 'a' } });
    const { cards } = await noteOf(t.anki, added.noteId);
    expect((await cardOf(t.anki, cards[0])).deckName).toBe('Elsewhere');
    expect(added.message).toContain('its cards go to "Elsewhere"');
  });

  it('previews the cards that Anki makes when a front shows only the deck', async () => {
    await createType('Headed', '{{Deck}} {{#A}}?{{/A}}', '{{Deck}} {{B}}');
    const note = { deckName: 'Default', modelName: 'Headed', fields: { A: 'a' } };
    const preview = await t.call('addNote', { ...note, dry_run: true });
    const { noteId } = await t.call('addNote', note);
    expect(preview.cards).toHaveLength((await noteOf(t.anki, noteId)).cards.length);
  });

  it('previews cloze-only as Anki renders it', async () => {
    const side = '{{cloze:Text}} / {{cloze-only:Text}}';
    const cardTemplates = [{ Name: 'Gap', Front: side, Back: side }];
    await t.call('createModel', { modelName: 'Only', inOrderFields: ['Text'], cardTemplates, isCloze: true });
    const note = {
      deckName: 'Default',
      modelName: 'Only',
      fields: { Text: '{{c1::Lima::city}}, {{c1::Peru}}' },
    };
    const preview = await t.call('addNote', { ...note, dry_run: true });
    const { cards } = await noteOf(t.anki, (await t.call('addNote', note)).noteId);
    const { card } = await t.call('present_card', { card_id: cards[0], show_answer: true });
    expect(preview.cards).toEqual([{ front: card.front, back: card.back }]);
  });

  it('reads furigana beside a pasted picture', async () => {
    await createType('Readings', '{{furigana:A}}');
    const fields = { A: `猫[ねこ] <img src="data:image/png;base64,${'A'.repeat(1_000_000)}">` };
    const preview = await t.call('addNote', {
      deckName: 'Default',
      modelName: 'Readings',
      fields,
      dry_run: true,
    });
    expect(preview.cards[0].front).toBe('猫(ねこ) [image]');
  });
});

describe('text that HTML would hide', () => {
  it('is stored so that the card shows it', async () => {
    const { noteId } = await t.call('addNote', basic('What is List<String>?', 'true if a<b'));
    const { fields, cards } = await noteOf(t.anki, noteId);
    expect([fields.Front.value, fields.Back.value]).toEqual([
      'What is List&lt;String&gt;?',
      'true if a&lt;b',
    ]);

    await t.call('updateNoteFields', { note: { id: noteId, fields: { Back: 'Map<K, V>' } } });
    expect((await t.call('present_card', { card_id: cards[0], show_answer: true })).card.back).toBe(
      'Map<K, V>',
    );
  });

  it('is not seen in ordinary HTML', async () => {
    const html = '<B>a</b><br><ul><li>1 < 2<li><img src="a.png"></ul><svg><path d=""/></svg>';
    const { noteId } = await t.call('addNote', basic(html));
    expect((await noteOf(t.anki, noteId)).fields.Front.value).toBe(html);
  });
});

it('explains half of an emoji', async () => {
  expect(await t.fail('addNote', basic('cut \ud83d'))).toContain('half of a character');
});

itWith('filtered decks')('gives no wait for a card that was only previewed', async () => {
  const { card } = await seedNote(t.anki);
  await makeDue(t.anki, [card]);
  await createPreviewDeck('Preview', `cid:${card}`);
  const rated = await t.call('rate_card', { card_id: card, rating: 4 });
  expect(rated.nextReview.dueIn).toBeUndefined();
  expect(rated.message).toContain('schedule is unchanged');
});

describe('large notes', () => {
  const seedLarge = (characters) =>
    t.anki.python(`
note = col.new_note(col.models.by_name("Basic"))
note.fields = ["large", "a" * ${characters}]
col.add_note(note, 1)
result = note.id`);

  it('are read a page at a time', async () => {
    const notes = [await seedLarge(600_000), await seedLarge(600_000)];
    const first = await t.call('notesInfo', { notes });
    expect(first).toMatchObject({ count: 1, notFound: 0, notes: [{ noteId: notes[0] }] });
    expect(first.message).toContain(`ask for them again: ${notes[1]}.`);
  });

  it('give an error, not a result that would make the client disconnect', async () => {
    const notes = [await seedLarge(6_000_000)];
    expect(await t.fail('notesInfo', { notes })).toContain('over the limit of 9.5 MiB');
  });
});
