import { target } from '../../support/anki';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const basic = { deckName: 'Default', modelName: 'Basic' };
// Anki stores this back in another form than it is sent in.
const withFronts = (...fronts) => fronts.map((Front) => ({ fields: { Front, Back: 'e\u0301\u0007' } }));
const onFront = target === 'connect' ? describe : describe.skip;

onFront.each(['old', 'oct', 'nov'] as const)('with the %s add-on', (addon) => {
  const t = useAnki({ addon });
  const find = (query) => t.anki.call('findNotes', { query });
  beforeEach(() => t.anki.front.reset());

  it('adds 100 notes in at most 4 requests, on the first call and later', async () => {
    await t.anki.python(`
from anki.collection import AddNoteRequest
requests = []
for n in range(1200):
    note = col.new_note(col.models.by_name("Basic"))
    note.fields[0] = f"first {n}?"
    requests.append(AddNoteRequest(note, 1))
col.add_notes(requests)`);
    for (const word of ['first', 'second']) {
      t.anki.front.reset();
      const notes = withFronts(...Array.from({ length: 100 }, (_, n) => `${word} ${n}`));
      const { created, results } = await t.call('addNotes', { ...basic, notes });
      expect(created).toBe(100);
      expect(results[0].similar?.length).toBe(word === 'first' ? 1 : undefined);
      expect(t.anki.front.requests.length).toBeLessThanOrEqual(4);
    }
  });

  (addon === 'old' ? it.skip : it)(
    'finds out whether a batch was added whole when its reply is lost',
    async () => {
      const statusesOf = async (...fronts) => {
        t.anki.front.dropReply('addNotes');
        const { results } = await t.call('addNotes', { ...basic, notes: withFronts(...fronts) });
        return results.map(({ status }) => status);
      };
      expect(await statusesOf('whole a', 'whole b')).toEqual(['created', 'created']);
      // Anki discards this one for its duplicate, but might as well be still at work on it.
      expect(await statusesOf('whole b', 'whole c')).toEqual(['skipped', 'unknown']);
      expect(await find('"front:whole *"')).toHaveLength(2);
    },
  );

  (addon === 'old' ? it : it.skip)('finds out what a batch did when its reply is lost', async () => {
    await t.call('addNotes', { ...basic, notes: withFronts('lost b') });
    t.anki.front.dropReply('addNote');
    const { results } = await t.call('addNotes', {
      ...basic,
      notes: withFronts('lost a', 'lost b', 'lost c', 'lost a'),
    });

    expect(results.map(({ status }) => status)).toEqual(['created', 'skipped', 'created', 'skipped']);
    expect(await find('"front:lost c"')).toEqual([results[2].noteId]);
    expect(await find('"front:lost *"')).toHaveLength(3);
  });

  it('says that the outcome is unknown when the note cannot be seen', async () => {
    t.anki.front.stub('addNote', 1);
    t.anki.front.dropReply('addNote');
    const result = await t.call('addNotes', { ...basic, notes: withFronts('unseen') });
    expect(result).toMatchObject({ success: false, created: 0, failed: 0, unknown: 1 });
    expect(result.results[0].error).toContain('unknown whether');
    expect(t.anki.front.requests.filter(({ actions }) => actions.includes('addNote'))).toHaveLength(1);
  });

  it('confirms an edit and a deletion whose replies are lost', async () => {
    const { note } = await seedNote(t.anki);
    t.anki.front.dropReply('updateNoteFields');
    const edited = await t.call('updateNoteFields', { note: { id: note, fields: { back: 'new' } } });
    expect(edited.updatedFields).toEqual(['Back']);
    expect((await noteOf(t.anki, note)).fields.Back.value).toBe('new');

    t.anki.front.dropReply('deleteNotes');
    expect(await t.call('deleteNotes', { notes: [note], confirmDeletion: true })).toMatchObject({
      deletedCount: 1,
    });
  });

  it('does not claim a lost edit or deletion that cannot be seen', async () => {
    const { note } = await seedNote(t.anki);
    for (const action of ['updateNoteFields', 'deleteNotes']) {
      t.anki.front.stub(action, null);
      t.anki.front.dropReply(action);
    }
    expect(await t.fail('updateNoteFields', { note: { id: note, fields: { Back: 'new' } } })).toContain(
      'unknown',
    );
    expect(await t.fail('deleteNotes', { notes: [note], confirmDeletion: true })).toContain('unknown');
  });

  it('passes on a refusal because of an open editor', async () => {
    const { note } = await seedNote(t.anki);
    t.anki.front.stub('updateNoteFields', () => {
      throw new Error('Close the affected editor before this API write, even if its content is saved.');
    });
    const error = await t.fail('updateNoteFields', { note: { id: note, fields: { Back: 'new' } } });
    expect(error).toContain("close Anki's Browse");
  });

  it('adds a note although the search for similar ones fails', async () => {
    await seedNote(t.anki);
    t.anki.front.hide('notesInfo');
    const { noteId, message } = await t.call('addNote', { ...basic, fields: { Front: 'regardless' } });
    expect(await find('front:regardless')).toEqual([noteId]);
    expect(message).toContain('Similar notes could not be looked for');
  });
});
