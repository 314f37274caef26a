import { describeWith } from '../../support/anki';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const basic = { deckName: 'Default', modelName: 'Basic' };
const cloze = { deckName: 'Default', modelName: 'Cloze' };
const noteCount = async () => (await t.anki.call('findNotes', { query: '' })).length;
const fieldOf = async (note, name) => (await noteOf(t.anki, note)).fields[name].value;

async function addsNothing(work) {
  const before = await noteCount();
  const result = await work();
  expect(await noteCount()).toBe(before);
  return result;
}
const refused = (name, args) => addsNothing(() => t.fail(name, args));

describe('addNote', () => {
  it('adds to the named deck, whatever the case of the names', async () => {
    await t.anki.call('createDeck', { deck: 'Spanish::Nouns' });
    const result = await t.call('addNote', {
      deckName: 'spanish::nouns',
      modelName: 'basic',
      fields: { front: 'gato', BACK: '<b>cat</b>' },
      tags: ['pets'],
    });
    expect(result).toMatchObject({
      success: true,
      deckName: 'Spanish::Nouns',
      modelName: 'Basic',
      details: { fieldsAdded: 2, tagsAdded: 1, duplicateCheckScope: 'default' },
    });
    expect(await t.anki.call('notesInfo', { query: 'deck:Spanish::Nouns' })).toMatchObject([
      {
        noteId: result.noteId,
        tags: ['pets'],
        fields: { Front: { value: 'gato' }, Back: { value: '<b>cat</b>' } },
      },
    ]);
  });

  it('drops no text: a field that the type lacks is refused with the valid ones', async () => {
    const error = await refused('addNote', { ...cloze, fields: { Text: '{{c1::a}}', Back: 'lost' } });
    expect(error).toMatch(/"Back".*"Text".*"Back Extra"/s);
  });

  it('drops no text: one field given twice is refused', async () => {
    expect(await refused('addNote', { ...basic, fields: { Front: 'a', front: 'b' } })).toContain('"Front"');
  });

  it('takes a blank or missing last field', async () => {
    const blank = await t.call('addNote', { ...cloze, fields: { Text: '{{c1::one}}', 'Back Extra': '' } });
    const missing = await t.call('addNote', { ...basic, fields: { Front: 'only a front' } });
    expect(await fieldOf(blank.noteId, 'Text')).toBe('{{c1::one}}');
    expect(await fieldOf(missing.noteId, 'Back')).toBe('');
  });

  it('makes one tag of a tag with a space, and says so', async () => {
    const result = await t.call('addNote', { ...basic, fields: { Front: 'cell' }, tags: ['cell biology'] });
    expect((await noteOf(t.anki, result.noteId)).tags).toEqual(['cell_biology']);
    expect(result.message).toContain('cell_biology');
  });

  it.each([
    [{ ...basic, deckName: 'Defualt', fields: { Front: 'a' } }, 'Did you mean "Default"'],
    [{ ...basic, modelName: 'Basik', fields: { Front: 'a' } }, 'Did you mean "Basic"'],
    [{ ...basic, fields: { Front: ' <br>', Back: 'b' } }, 'The first field, "Front", is blank'],
    [{ ...basic, fields: { Front: '{{c1::a}}' } }, 'Use a cloze note type'],
    [{ ...cloze, fields: { Text: 'no gap' }, duplicateScope: 'deck' }, 'needs a gap'],
    [{ ...cloze, fields: { Text: '{{c1::a}}', 'Back Extra': '{{c2::b}}' } }, 'Put it in "Text"'],
    [
      { ...basic, fields: { Front: 'a' }, duplicateScopeOptions: { deckName: 'Nowhere' } },
      'no deck "Nowhere"',
    ],
  ])('refuses %j', async (args, message) => {
    expect(await refused('addNote', args)).toContain(message);
  });

  it('refuses a duplicate within its scope, and names the note', async () => {
    const { note } = await seedNote(t.anki, { deck: 'Twins::Inner', fields: { Front: 'twin', Back: 'a' } });
    const twin = { ...basic, fields: { Front: '<i>twin</i>', Back: 'b' } };
    const inDeck = { ...twin, duplicateScope: 'deck' };
    expect(await refused('addNote', twin)).toMatch(new RegExp(`duplicate.*${note}.*allowDuplicate`));
    await refused('addNote', {
      ...inDeck,
      duplicateScopeOptions: { deckName: 'Twins', checkChildren: true },
    });

    expect((await t.call('addNote', inDeck)).details.duplicateCheckScope).toBe('deck');
    expect((await t.call('addNote', { ...twin, allowDuplicate: true })).details.duplicateCheckScope).toBe(
      'none',
    );
    expect(await t.anki.call('findNotes', { query: 'front:*twin*' })).toHaveLength(3);
  });

  it('takes 60 calls at once', async () => {
    const add = (n) => t.call('addNote', { ...basic, fields: { Front: `burst ${n}` }, tags: ['burst'] });
    const results = await Promise.all(Array.from({ length: 60 }, (_, n) => add(n)));
    const stored = await t.anki.call('findNotes', { query: 'tag:burst' });
    expect(stored.sort()).toEqual(results.map(({ noteId }) => noteId).sort());
  });

  it('stores a 500 KB Japanese field unchanged', async () => {
    const Back = '吾輩は猫である。'.repeat(21_000);
    const { noteId } = await t.call('addNote', { ...basic, fields: { Front: '長文', Back } });
    expect(await fieldOf(noteId, 'Back')).toBe(Back);
  });
});

describe('addNotes', () => {
  it('reports each note of a partial batch', async () => {
    await seedNote(t.anki, { fields: { Front: 'middle' } });
    const fronts = ['first', 'middle', 'last', 'first', '{{c1::gap}}'];
    const notes = fronts.map((Front) => ({ fields: { Front }, tags: ['own', 'Batch'] }));
    const result = await t.call('addNotes', { ...basic, tags: ['batch'], notes });

    expect(result).toMatchObject({ success: true, totalRequested: 5, created: 2, skipped: 2, failed: 1 });
    expect(result.results).toMatchObject([
      { index: 0, status: 'created' },
      { index: 1, status: 'skipped', reason: 'duplicate' },
      { index: 2, status: 'created' },
      { index: 3, status: 'skipped', reason: 'duplicate' },
      { index: 4, status: 'failed', error: expect.stringContaining('cloze') },
    ]);
    expect(await t.anki.call('findNotes', { query: 'tag:batch' })).toHaveLength(2);
    expect(await noteOf(t.anki, result.results[2].noteId)).toMatchObject({
      fields: { Front: { value: 'last' } },
      tags: ['batch', 'own'],
    });
  });

  it('adds nothing when some notes are malformed, and names each', async () => {
    const notes = [{ fields: { Front: 'fine' } }, { fields: { Front: '' } }, { fields: { Frnt: 'a' } }];
    expect(await refused('addNotes', { ...basic, notes })).toMatch(/notes\[1\].*blank.*notes\[2\].*"Frnt"/s);
  });

  it('is no success when every note fails', async () => {
    const result = await t.call('addNotes', { ...cloze, notes: [{ fields: { Text: 'no gap' } }] });
    expect(result).toMatchObject({ success: false, failed: 1 });
  });

  it('reads a sloppy client as it meant', async () => {
    const notes = JSON.stringify([
      { fields: { Front: '[1]', Back: '{"a":1}' } },
      { fields: { Front: '[1]' } },
    ]);
    const { results } = await t.call('addNotes', { ...basic, notes, allowDuplicate: 'false', tags: null });
    expect(results.map(({ status }) => status)).toEqual(['created', 'skipped']);
    expect((await noteOf(t.anki, results[0].noteId)).fields).toMatchObject({
      Front: { value: '[1]' },
      Back: { value: '{"a":1}' },
    });
  });
});

describe('findNotes', () => {
  it('pages in a steady order, and counts every match', async () => {
    const ids: number[] = [];
    for (let n = 0; n < 3; n++) ids.push((await seedNote(t.anki, { tags: ['paged'] })).note);
    const first = await t.call('findNotes', { query: 'tag:paged', limit: '2' });
    expect(first).toMatchObject({
      noteIds: ids.slice(0, 2),
      count: 3,
      message: expect.stringContaining('offset 2'),
    });
    expect(await t.call('findNotes', { query: 'tag:paged', offset: 2 })).toEqual({
      success: true,
      noteIds: ids.slice(2),
      count: 3,
      query: 'tag:paged',
    });
  });

  it('explains a malformed search', async () => {
    expect(await t.fail('findNotes', { query: '"unclosed' })).toContain('Mend the query');
  });
});

describe('notesInfo', () => {
  it('names unknown ids, and gives CSS once and only when asked', async () => {
    const [a, b] = [await seedNote(t.anki, { tags: ['x'] }), await seedNote(t.anki)];
    const notes = [a.note, 404, b.note];
    const plain = await t.call('notesInfo', { notes });
    expect(plain).toMatchObject({ count: 2, notFound: 1, requestedIds: notes, models: ['Basic'] });
    expect(plain.notes[0]).toMatchObject({ noteId: a.note, tags: ['x'], cards: a.cards });
    expect(plain.message).toContain('404');
    expect(plain.css).toBeUndefined();

    const { css } = await t.anki.call('modelStyling', { modelName: 'Basic' });
    expect((await t.call('notesInfo', { notes, include_css: true })).css).toEqual({ Basic: css });
  });
});

describe('updateNoteFields', () => {
  it('changes the given fields alone, and lists those that differ', async () => {
    const { note } = await seedNote(t.anki, { fields: { Front: 'stays', Back: 'old' } });
    const edit = { note: { id: note, fields: { back: 'new', Front: 'stays' } } };
    expect(await t.call('updateNoteFields', edit)).toMatchObject({ updatedFields: ['Back'], fieldCount: 1 });
    expect([await fieldOf(note, 'Front'), await fieldOf(note, 'Back')]).toEqual(['stays', 'new']);
    expect(await t.call('updateNoteFields', edit)).toMatchObject({ success: true, updatedFields: [] });
  });

  it.each([
    [{ Back: 'new', Extra: 'lost' }, '"Extra"'],
    [{ Back: 'new', Front: '' }, 'is blank'],
    [{ Back: '{{c1::new}}' }, 'Use a cloze note type'],
    [{}, 'at least one field'],
  ])('refuses %j', async (fields, message) => {
    const { note } = await seedNote(t.anki);
    expect(await t.fail('updateNoteFields', { note: { id: note, fields } })).toContain(message);
    expect(await fieldOf(note, 'Back')).toBe('back');
  });

  it('names an unknown note', async () => {
    expect(await t.fail('updateNoteFields', { note: { id: 404, fields: { Front: 'a' } } })).toContain('404');
  });

  it('says when cards appear or are left blank', async () => {
    const { note } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::a}} {{c2::b}} c' } });
    const fields = { Text: '{{c1::a}} b {{c3::c}}' };
    const result = await t.call('updateNoteFields', { note: { id: note, fields } });
    expect(result).toMatchObject({ message: 'The note gains 1 card.', blank_cards: 1 });
    expect((await noteOf(t.anki, note)).cards).toHaveLength(3);
  });
});

describe('deleteNotes', () => {
  it('needs confirmation, then counts what was really there', async () => {
    const { note } = await seedNote(t.anki, { model: 'Basic (and reversed card)' });
    const notes = [note, note, 404];
    expect(await refused('deleteNotes', { notes, confirmDeletion: 'false' })).toContain('confirmDeletion');

    expect(await t.call('deleteNotes', { notes, confirmDeletion: true })).toMatchObject({
      deletedCount: 1,
      deletedNoteIds: [note],
      cardsDeleted: 2,
      notFoundCount: 1,
      message: expect.stringContaining('404'),
    });
    expect(await noteOf(t.anki, note)).toEqual({});
    expect(await t.call('deleteNotes', { notes, confirmDeletion: true })).toMatchObject({ deletedCount: 0 });
  });
});

describeWith('translations')('in a German collection', () => {
  const german = useAnki({ language: 'de_DE' });

  it('resolves the stock English names, and says so', async () => {
    const fields = { Front: 'Hund', Back: 'dog' };
    const added = await german.call('addNote', { deckName: 'Standard', modelName: 'Basic', fields });
    expect(added).toMatchObject({ modelName: 'Einfach', message: expect.stringContaining('Einfach') });

    await german.call('updateNoteFields', { note: { id: added.noteId, fields: { Back: 'hound' } } });
    expect(await noteOf(german.anki, added.noteId)).toMatchObject({
      modelName: 'Einfach',
      fields: { Vorderseite: { value: 'Hund' }, Rückseite: { value: 'hound' } },
    });
  });
});
