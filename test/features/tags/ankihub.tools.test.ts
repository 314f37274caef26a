import { itWith } from '../../support/anki';
import { writeThenUndo } from '../../support/managing';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const modelName = 'Subscribed';
let serial = 0;
const seed = async (tags: string[] = [], ankihub_id = 'c0ffee') =>
  (
    await seedNote(t.anki, {
      model: modelName,
      tags,
      fields: { Text: `q ${++serial}`, 'Lecture Notes': 'old', ankihub_id },
    })
  ).note;
const tagsOf = async (note: number) => (await noteOf(t.anki, note)).tags;
const fields = { 'Lecture Notes': 'mine' };

beforeAll(() =>
  t.anki.call('createModel', {
    modelName,
    inOrderFields: ['Text', 'Lecture Notes', 'ankihub_id'],
    cardTemplates: [{ Name: 'Card', Front: '{{Text}}', Back: '{{Lecture Notes}}' }],
  }),
);

it.each([
  ['updateNoteFields', (id: number) => ({ note: { id, fields } })],
  ['update_notes', (id: number) => ({ notes: [{ id, fields }] })],
  ['find_replace', (id: number) => ({ query: `nid:${id}`, find: 'old', replace: 'mine' })],
])('%s protects the field that it edits, until it is undone', async (tool, argumentsFor) => {
  const note = await seed();
  await writeThenUndo(t, tool, argumentsFor(note), async ({ message }) => {
    expect(await tagsOf(note)).toEqual(['AnkiHub_Protect::Lecture_Notes']);
    expect(message).toContain('AnkiHub_Protect::Lecture_Notes');
  });
});

it('adds no tag where all is protected, or the note is not from AnkiHub', async () => {
  const notes = [await seed(['AnkiHub_Protect::All']), await seed([], '')];
  expect((await t.call('update_notes', { notes: notes.map((id) => ({ id, fields })) })).updated).toBe(2);
  expect(await Promise.all(notes.map(tagsOf))).toEqual([['AnkiHub_Protect::All'], []]);
});

it('says which changes of tags an update would take back', async () => {
  const notes = [await seed(['theirs']), await seed([], ''), (await seedNote(t.anki)).note];
  const warning = async (tool: string, args: object) => (await t.call(tool, { notes, ...args })).warning;
  expect(await warning('addTags', { tags: 'exam', dry_run: true })).toContain('update of 1 note drops');
  expect(await warning('addTags', { tags: 'exam' })).toContain('update of 1 note drops');
  expect(await warning('removeTags', { tags: 'theirs' })).toContain('update of 1 note');
  expect(await warning('addTags', { tags: 'marked AnkiHub_Protect::Text' })).toBeUndefined();
});

itWith('editing of note types')('says that an update may reset the note type', async () => {
  expect((await t.call('updateModelStyling', { modelName, css: 'b {}' })).warning).toContain('AnkiHub');
});
