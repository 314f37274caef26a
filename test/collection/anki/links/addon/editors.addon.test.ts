import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../../../support/anki';
import { noteOf, seedNote } from '../../../../support/seed';
import { useAnki } from '../../../../support/server';
import { editorIn, startReview } from '../../../../support/windows';

const t = useAnki();
const saved = async (note) =>
  Object.values<any>((await noteOf(t.anki, note)).fields).map(({ value }) => value);
const shows = (editor, fields) => eventually(async () => expect(await editor.shown()).toEqual(fields));
/** Past the editor's own save and our redraw. */
const settled = () => sleep(1200);

async function openInBrowser(Front: string) {
  const { note } = await seedNote(t.anki, { fields: { Front, Back: 'back' } });
  await t.call('guiEditNote', { note });
  const editor = editorIn(t.anki, 'Browser');
  await shows(editor, [Front, 'back']);
  return { note, editor };
}

it('keeps both what the user is typing and an edit of another field, and the cursor', async () => {
  const { note, editor } = await openInBrowser('both');
  await editor.putCursorIn(0);
  await editor.type(' typed');
  await t.call('updateNoteFields', { note: { id: note, fields: { Back: 'ours' } } });
  await t.call('addTags', { notes: [note], tags: 'ours' });
  await shows(editor, ['both typed', 'ours']);
  await settled();

  expect(await editor.cursorField()).toBe(0);
  await editor.type(' on');
  await eventually(async () => expect(await saved(note)).toEqual(['both typed on', 'ours']));
  expect((await noteOf(t.anki, note)).tags).toEqual(['ours']);
});

it('holds an edit of the very field, and its undo gives back what was half typed', async () => {
  const { note, editor } = await openInBrowser('same');
  await editor.putCursorIn(1);
  await editor.type(' typed');
  const { changeId } = await t.call('updateNoteFields', { note: { id: note, fields: { Back: 'ours' } } });
  await settled();
  expect([await saved(note), await editor.shown()]).toEqual(Array(2).fill(['same', 'ours']));

  await t.call('undo_change', { change_id: changeId });
  await shows(editor, ['same', 'back typed']);
});

it('loses no keystroke while other notes are added', async () => {
  const { note, editor } = await openInBrowser('busy');
  await editor.putCursorIn(1);
  for (const letter of 'abcdefgh') {
    await editor.type(letter);
    await t.call('addNote', { deckName: 'Default', modelName: 'Basic', fields: { Front: letter } });
    await sleep(40);
  }
  await eventually(async () => expect((await saved(note))[1]).toBe('backabcdefgh'));
});

it('takes a deleted note out of the editor', async () => {
  const { note, editor } = await openInBrowser('doomed');
  await editor.putCursorIn(1);
  await editor.type(' typed');
  await t.call('deleteNotes', { notes: [note], confirmDeletion: true });
  await settled();
  const held = 'import aqt\nresult = aqt.dialogs._dialogs["Browser"][1].editor.note is not None';
  expect(await t.anki.python(held)).toBe(false);
  await editor.close();
});

it("shows an edit in the reviewer and in its Edit window, and a new field's place", async () => {
  const { note } = await seedNote(t.anki, { deck: 'Edit', fields: { Front: 'old', Back: 'back' } });
  await startReview(t.anki, 'Edit');
  await t.anki.python('mw.onEditCurrent()');
  const editor = editorIn(t.anki, 'EditCurrent');
  await shows(editor, ['old', 'back']);
  await t.call('updateNoteFields', { note: { id: note, fields: { Front: 'new' } } });
  await shows(editor, ['new', 'back']);
  expect((await t.call('guiCurrentCard')).cardInfo.question).toBe('new');

  await editor.putCursorIn(1);
  await editor.type(' typed');
  await t.call('addModelField', { modelName: 'Basic', fieldName: 'Source', index: 1 });
  await shows(editor, ['new', '', 'back typed']);
  await settled();
  expect(await saved(note)).toEqual(['new', '', 'back typed']);
  await editor.close();
  await t.call('guiDeckBrowser');
});

it("replaces its own draft in the Add window, but never the user's", async () => {
  const draft = (Text) => ({ note: { deckName: 'Default', modelName: 'Cloze', fields: { Text } } });
  await t.call('guiAddCards', draft('first'));
  await t.call('guiAddCards', draft('second'));
  const editor = editorIn(t.anki, 'AddCards');
  await shows(editor, ['second', '']);
  await editor.putCursorIn(1);
  await editor.type('mine');
  expect(await t.fail('guiAddCards', draft('third'))).toContain('the user has not added');
  await t.call('createDeck', { deckName: 'Meanwhile' });
  await settled();
  expect(await editor.shown()).toEqual(['second', 'mine']);
});

it('writes nothing under the experimental editor, in an Anki that has one', async () => {
  const hasOne = await t.anki.python(`
    result = hasattr(col, "_experiments")
    if result:
        from anki.collection import ExperimentFlag
        col._experiments = {str(ExperimentFlag.SVELTE_EDITOR): True}`);
  const { note } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::new}}' } });
  await t.call('guiEditNote', { note });
  await shows(editorIn(t.anki, 'Browser'), ['{{c1::new}}', '']);
  const { isError } = await t.raw('addTags', { notes: [note], tags: 'ours' });
  expect([Boolean(isError), (await noteOf(t.anki, note)).tags]).toEqual(
    hasOne ? [true, []] : [false, ['ours']],
  );
});
