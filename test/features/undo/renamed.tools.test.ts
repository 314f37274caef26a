import { itWith } from '../../support/anki';
import { collectionState } from '../../support/history';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const undo = ({ changeId }) => t.call('undo_change', { change_id: changeId });
const renameDeck = (from: string, to: string) =>
  t.anki.python(`col.decks.rename(col.decks.by_name("${from}"), "${to}")`);
const renameType = (from: string, to: string) =>
  t.anki.python(`
note_type = col.models.by_name("${from}")
note_type["name"] = "${to}"
col.models.update_dict(note_type)`);

async function noteOfNewType(modelName: string) {
  const cardTemplates = [{ Name: 'Card', Front: '{{Word}}', Back: '{{Meaning}}' }];
  await t.anki.call('createModel', { modelName, inOrderFields: ['Word', 'Meaning'], cardTemplates });
  return (await seedNote(t.anki, { model: modelName, fields: { Word: 'gato', Meaning: 'cat' } })).note;
}

it('returns a card to its deck under the name that the deck has now', async () => {
  const { card } = await seedNote(t.anki, { deck: 'Spanish' });
  const change = await t.call('changeDeck', { cards: [card], deck: 'Elsewhere' });
  await renameDeck('Spanish', 'Español');
  await renameDeck('Elsewhere', 'Away');
  expect((await undo(change)).warning).toBeUndefined();
  expect((await cardOf(t.anki, card)).deckName).toBe('Español');
  expect((await t.anki.call('deckNames')).sort()).toEqual(['Default', 'Español']);
});

it('undoes a move again after its new deck has been removed and made anew', async () => {
  const { card } = await seedNote(t.anki);
  const before = await collectionState(t.anki);
  const change = await t.call('changeDeck', { cards: [card], deck: 'Twice::Made' });
  const redone = await undo(await undo(change));
  expect([redone.warning, (await cardOf(t.anki, card)).deckName]).toEqual([undefined, 'Twice::Made']);
  await undo(change);
  expect(await collectionState(t.anki)).toEqual(before);
});

itWith('editing of note types')(
  'brings back a removed field and its text after the note type was renamed',
  async () => {
    const note = await noteOfNewType('Words');
    const change = await t.call('removeModelField', {
      modelName: 'Words',
      fieldName: 'Meaning',
      confirmDeletion: true,
    });
    await renameType('Words', 'Vocabulary');
    expect((await undo(change)).warning).not.toContain('Not as it was');
    expect(await noteOf(t.anki, note)).toMatchObject({
      modelName: 'Vocabulary',
      fields: { Meaning: { value: 'cat' } },
    });
  },
);

it('undoes an edit and an add after their field and note type were renamed', async () => {
  const note = await noteOfNewType('Terms');
  const edit = await t.call('updateNoteFields', { note: { id: note, fields: { Meaning: 'dog' } } });
  const add = await t.call('addNote', {
    deckName: 'Default',
    modelName: 'Terms',
    fields: { Word: 'pez', Meaning: 'fish' },
  });
  await t.anki.call('modelFieldRename', {
    modelName: 'Terms',
    oldFieldName: 'Meaning',
    newFieldName: 'English',
  });
  await renameType('Terms', 'Glossary');
  expect([(await undo(edit)).warning, (await undo(add)).warning]).toEqual([undefined, undefined]);
  expect((await noteOf(t.anki, note)).fields.English.value).toBe('cat');
  expect(await noteOf(t.anki, add.noteId)).toEqual({});
});
