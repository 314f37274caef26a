import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/anki';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const inEditor = (code) =>
  t.anki.python(`import aqt\neditor = aqt.dialogs._dialogs["Browser"][1].editor\n${code}`);

/** As a person leaves it: the note open in the Browser, with the cursor in its back. */
async function openWithCursor(note) {
  await t.anki.call('guiBrowse', { query: `nid:${note}` });
  await eventually(async () => {
    await inEditor('editor.web.setFocus()\neditor.web.eval("focusField(1)")\nresult = None');
    expect(await inEditor('result = [editor.note and editor.note.id, editor.currentField]')).toEqual([
      note,
      1,
    ]);
  });
  await sleep(1000);
}

const backLater = async (note) => {
  await sleep(2000);
  return (await noteOf(t.anki, note)).fields.Back.value;
};

it("Anki's reviewer typesets a formula that was in a gap", async () => {
  await t.anki.call('createDeck', { deck: 'Math' });
  const fields = { Text: '{{c1::$\\frac{1}{e^{x}}$}}' };
  await t.call('addNote', { deckName: 'Math', modelName: 'Cloze', fields, format: 'markdown' });
  await t.anki.python('col.decks.select(col.decks.id("Math"))\nmw.moveToState("review")\nresult = None');

  const script = '["mjx-mfrac mjx-msup", "mjx-merror"].map((tag) => document.querySelectorAll(tag).length)';
  await eventually(async () => {
    await t.anki.call('guiShowAnswer');
    await t.anki.python(
      `mw.web.evalWithCallback('${script}', lambda seen, mw=mw: setattr(mw, "seen", seen))\nresult = None`,
    );
    await sleep(500);
    expect(await t.anki.python('result = getattr(mw, "seen", None)')).toEqual([1, 0]);
  });
  await t.anki.call('guiDeckBrowser');
});

it("Anki's editor undoes a bare edit, but not ours", async () => {
  const { note: id } = await seedNote(t.anki);
  await openWithCursor(id);
  await t.anki.call('updateNoteFields', { note: { id, fields: { Back: 'bare' } } });
  expect(await backLater(id)).toBe('back');

  await openWithCursor(id);
  await t.call('updateNoteFields', { note: { id, fields: { Back: 'ours' } } });
  expect(await backLater(id)).toBe('ours');
});
