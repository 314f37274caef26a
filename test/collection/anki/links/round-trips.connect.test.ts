import { target } from '../../../support/anki';
import { noteOf, seedNote } from '../../../support/seed';
import { useAnki } from '../../../support/server';

const t = useAnki();

(target === 'connect' ? it : it.skip)('edits a note in three requests to AnkiConnect', async () => {
  const { note } = await seedNote(t.anki);
  const edit = (Back: string) => t.call('updateNoteFields', { note: { id: note, fields: { Back } } });
  await edit('first');
  t.anki.front.requests = [];
  await edit('second');
  expect(t.anki.front.requests).toHaveLength(3);
  expect((await noteOf(t.anki, note)).fields.Back.value).toBe('second');
});
