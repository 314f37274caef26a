import { eventually, target } from '../../support/anki';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();

const openWindows = () =>
  t.anki.python(
    'import aqt\nresult = [name for name, (_, window) in aqt.dialogs._dialogs.items() if window]',
  );
const selectionBecomes = (notes) =>
  eventually(async () => expect((await t.call('guiSelectedNotes')).noteIds).toEqual(notes));

it('says so when the Browser is closed or nothing is under review', async () => {
  const { card } = await seedNote(t.anki);
  expect(await t.call('guiSelectedNotes')).toMatchObject({ noteIds: [], noteCount: 0 });
  expect(await t.fail('guiSelectCard', { card })).toContain('Browser is closed');
  expect(await t.call('guiCurrentCard')).toEqual({ success: true, cardInfo: null, inReview: false });
  expect(await t.call('guiShowQuestion')).toMatchObject({ inReview: false });
  expect(await t.call('guiShowAnswer')).toMatchObject({ inReview: false });
});

it('opens no window for a malformed search', async () => {
  expect(await t.fail('guiBrowse', { query: 'deck:"open' })).toContain('Invalid search');
  expect(await openWindows()).toEqual([]);
});

it("moves between Anki's screens and follows its reviewer", async () => {
  const { card } = await seedNote(t.anki, { deck: 'Screen', fields: { Front: '<b>gato</b>', Back: 'cat' } });
  expect(await t.fail('guiDeckOverview', { name: 'Scren' })).toContain('Did you mean "Screen"?');
  await t.call('guiDeckOverview', { name: 'screen' });
  expect(await t.anki.python('result = [mw.state, col.decks.current()["name"]]')).toEqual([
    'overview',
    'Screen',
  ]);

  await t.anki.python('mw.moveToState("review")');
  await eventually(async () =>
    expect((await t.call('guiCurrentCard')).cardInfo).toMatchObject({
      cardId: card,
      question: 'gato',
      answer: 'cat',
      buttons: [1, 2, 3, 4],
    }),
  );
  expect(await t.call('guiShowAnswer')).toMatchObject({ inReview: true });
  expect(await t.anki.python('result = mw.reviewer.state')).toBe('answer');
  await t.call('guiShowQuestion');
  expect(await t.anki.python('result = mw.reviewer.state')).toBe('question');
  await t.call('guiDeckBrowser');
  expect(await t.anki.python('result = mw.state')).toBe('deckBrowser');
});

it("undoes Anki's last step", async () => {
  const { note } = await seedNote(t.anki);
  await t.anki.call('deleteNotes', { notes: [note] });
  await t.call('guiUndo');
  await eventually(async () => expect((await noteOf(t.anki, note)).noteId).toBe(note));
});

it('selects a card in the Browser, and says when it is not listed', async () => {
  const [a, b, elsewhere] = [
    await seedNote(t.anki, { deck: 'List' }),
    await seedNote(t.anki, { deck: 'List' }),
    await seedNote(t.anki),
  ];
  const found = await t.call('guiBrowse', {
    query: 'deck:List',
    reorderCards: { order: 'descending', columnId: 'noteFld' },
  });
  expect(found.cardIds.sort()).toEqual([a.card, b.card]);
  await t.call('guiSelectCard', { card: b.card });
  await selectionBecomes([b.note]);
  expect(await t.fail('guiSelectCard', { card: elsewhere.card })).toContain("not in the Browser's list");
});

it('opens a note for editing, one way or the other', async () => {
  const { note } = await seedNote(t.anki);
  const { message } = await t.call('guiEditNote', { note });
  if (message || target === 'addon') await selectionBecomes([note]);
  else expect(await openWindows()).toContain('foosoft.ankiconnect.Edit');
  expect(await t.fail('guiEditNote', { note: 5 })).toContain('No note has the id 5');
});

it('opens a draft and saves nothing', async () => {
  const draft = (fields) => ({ note: { deckName: 'Default', modelName: 'Basic', fields, tags: ['a b'] } });
  expect(await t.fail('guiAddCards', draft({ Question: 'lost' }))).toContain('no field "Question"');
  expect(await t.call('guiAddCards', draft({ front: 'drafted', Back: '' }))).toMatchObject({ noteId: null });
  const editing =
    'import aqt\nnote = aqt.dialogs._dialogs["AddCards"][1].editor.note\nresult = [note.fields, note.tags]';
  await eventually(async () => expect(await t.anki.python(editing)).toEqual([['drafted', ''], ['a_b']]));
  expect(await t.anki.call('findNotes', { query: 'drafted' })).toEqual([]);
});
