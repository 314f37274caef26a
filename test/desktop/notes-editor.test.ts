import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/anki';
import { noteOf, seedNote } from '../support/seed';
import { useAnki } from '../support/server';

const t = useAnki();
const inEditor = (code) => t.anki.python(`import aqt\neditor = aqt.dialogs._dialogs["Browser"][1].editor\n${code}`);

/** As a person leaves it: the note open in the Browser, with the cursor in its back. */
async function openWithCursor(note) {
  await t.anki.call('guiBrowse', { query: `nid:${note}` });
  await eventually(async () => {
    await inEditor('editor.web.setFocus()\neditor.web.eval("focusField(1)")\nresult = None');
    expect(await inEditor('result = [editor.note and editor.note.id, editor.currentField]')).toEqual([note, 1]);
  });
  await sleep(1000);
}

const backLater = async (note) => {
  await sleep(2000);
  return (await noteOf(t.anki, note)).fields.Back.value;
};

it("Anki's editor undoes a bare edit, but not ours", async () => {
  const { note: id } = await seedNote(t.anki);
  await openWithCursor(id);
  await t.anki.call('updateNoteFields', { note: { id, fields: { Back: 'bare' } } });
  expect(await backLater(id)).toBe('back');

  await openWithCursor(id);
  await t.call('updateNoteFields', { note: { id, fields: { Back: 'ours' } } });
  expect(await backLater(id)).toBe('ours');
});
