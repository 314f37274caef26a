import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();

const tagged = async (...tags) => (await seedNote(t.anki, { tags })).note;
const tagsOf = async (note) => (await noteOf(t.anki, note)).tags;

it('addTags counts the notes that changed and names unknown ids', async () => {
  const [has, lacks] = [await tagged('verb'), await tagged()];
  expect(await t.call('addTags', { notes: [has, lacks, lacks, 7], tags: ' verb ' })).toMatchObject({
    notesAffected: 1,
    tagsAdded: ['verb'],
    notFound: [7],
  });
  expect(await tagsOf(lacks)).toEqual(['verb']);
  expect(await t.call('addTags', { notes: [has], tags: 'VERB' })).toMatchObject({
    notesAffected: 0,
    tagsAdded: [],
  });
});

it('refuses blank tags, and ids of which none exists', async () => {
  expect(await t.fail('addTags', { notes: [await tagged()], tags: ' ' })).toContain('must not be blank');
  expect(await t.fail('removeTags', { notes: [7], tags: 'a' })).toContain('No note has the id 7');
});

it('removeTags reports the child tags that went too', async () => {
  const [nested, other] = [await tagged('bio', 'bio::cell', 'keep'), await tagged('keep')];
  expect(await t.call('removeTags', { notes: [nested, other], tags: 'bio' })).toMatchObject({
    notesAffected: 1,
    tagsRemoved: ['bio', 'bio::cell'],
  });
  expect(await tagsOf(nested)).toEqual(['keep']);
});

it('removeTags takes a tag literally', async () => {
  const note = await tagged('a_b', 'aXb');
  await t.call('removeTags', { notes: [note], tags: 'a_b a*' });
  expect(await tagsOf(note)).toEqual(['aXb']);
});

it('replaceTags changes one whole tag, and says when a space became an underscore', async () => {
  const [has, lacks] = [await tagged('cell', 'cellar'), await tagged('cellar')];
  const result = await t.call('replaceTags', {
    notes: [has, lacks],
    tagToReplace: 'cell',
    replaceWithTag: 'cell biology',
  });
  expect(result).toMatchObject({ notesAffected: 1, replaceWithTag: 'cell_biology' });
  expect(result.message).toContain('"cell biology" became "cell_biology"');
  expect((await tagsOf(has)).sort()).toEqual(['cell_biology', 'cellar']);
});

it('says when Anki names an empty level of a tag', async () => {
  const note = { deckName: 'Default', modelName: 'Basic', fields: { Front: 'levels' } };
  const { noteId, message } = await t.call('addNote', { ...note, tags: ['verbs::', 'a::::b'] });
  expect((await tagsOf(noteId)).sort()).toEqual(['a::blank::b', 'verbs::blank']);
  expect(message).toContain('"verbs::" became "verbs::blank"');
});

it('getTags filters without case, and pages', async () => {
  await tagged('Grammar::Tense', ...Array.from({ length: 510 }, (_, i) => `many${i}`));
  expect(await t.call('getTags', { pattern: 'TENSE' })).toMatchObject({
    tags: ['Grammar::Tense'],
    total: 1,
    filtered: true,
  });
  expect((await t.call('getTags', { pattern: 'many' })).message).toBe(
    'Showing 1-500 of 510. Pass offset 500 for more.',
  );
  expect((await t.call('getTags', { pattern: 'many', offset: 500 })).tags).toHaveLength(10);
});

it('clearUnusedTags counts what it dropped', async () => {
  await t.anki.call('clearUnusedTags');
  await t.anki.call('deleteNotes', { notes: [await tagged('orphan')] });
  expect(await t.call('clearUnusedTags')).toMatchObject({ removedCount: 1 });
  expect(await t.anki.call('getTags')).not.toContain('orphan');
});

it('replaceTags says why a pattern changed nothing', async () => {
  const request = { notes: [await tagged('lesson1')], replaceWithTag: 'unit' };
  expect((await t.call('replaceTags', { ...request, tagToReplace: 'lesson*' })).message).toContain(
    'no wildcards',
  );
  expect((await t.call('replaceTags', { ...request, tagToReplace: 'Lesson1' })).message).toBeUndefined();
});
