import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { newCollection, useCollectionServers, withCollection } from '../../support/collection';
import { copy, tempFolder } from '../../support/folders';

const serve = useCollectionServers();
const notesIn = (file: string) => withCollection(file, 'result = col.note_count()');

/** A profile from which a note has been deleted, and a way to undo that in any collection. */
async function afterDeletion() {
  const [file, home] = [newCollection(), tempFolder()];
  const server = await serve(file, { ANKIMCP_HOME: home });
  const { noteId } = await server.call('addNote', {
    deckName: 'Default',
    modelName: 'Basic',
    fields: { Front: 'q' },
  });
  const { changeId } = await server.call('deleteNotes', { notes: [noteId], confirmDeletion: true });
  await server.stop();
  async function undoIn(collection: string) {
    const later = await serve(collection, { ANKIMCP_HOME: home });
    const result = await later.raw('undo_change', { change_id: changeId, force: true });
    await later.stop();
    return result.isError ? result.content[0].text : 'undone';
  }
  const elsewhere = join(tempFolder(), 'Renamed');
  return { file, home, undoIn, elsewhere, moved: join(elsewhere, 'collection.anki2') };
}

it('knows a collection again after its profile is renamed, and not the new one in its place', async () => {
  const { file, undoIn, elsewhere, moved } = await afterDeletion();
  renameSync(dirname(file), elsewhere);
  mkdirSync(dirname(file));
  withCollection(file);

  expect(await undoIn(file)).toContain('another Anki profile');
  expect(await undoIn(moved)).toBe('undone');
  expect([notesIn(file), notesIn(moved)]).toEqual([0, 1]);
});

it('takes a copy for a collection of its own', async () => {
  const { file, undoIn, elsewhere, moved } = await afterDeletion();
  copy(dirname(file), elsewhere);
  expect(await undoIn(moved)).toContain('another Anki profile');
  expect(await undoIn(file)).toBe('undone');
});

it('opens format 1 of its list, and leaves a newer one untouched', async () => {
  const [file, home] = [newCollection(), tempFolder()];
  const noteTypes = withCollection(file, 'result = [each.id for each in col.models.all_names_and_ids()]');
  const list = join(home, 'collections.json');
  const write = (version: number) =>
    writeFileSync(
      list,
      `{"version":${version},"collections":[{"name":"first name","path":"/gone","inode":"7","noteTypes":[${noteTypes}]}]}`,
    );

  write(2);
  const { anki } = await serve(file, { ANKIMCP_HOME: home });
  await expect(anki.identify()).rejects.toThrow('newer ankimcp');
  expect(readFileSync(list, 'utf8')).toContain('"version":2');
  write(1);
  expect(await anki.identify()).toBe('first name');
});
