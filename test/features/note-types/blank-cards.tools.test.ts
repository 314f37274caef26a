import { applies, itWith, onOwnActions } from '../../support/anki';
import { collectionState, study } from '../../support/history';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
let serial = 0;

/** A note of a type of its own, copied from a stock type. */
async function noteOfCopy(stock: string, fields: object) {
  const modelName = `Copy ${++serial}`;
  await t.anki.python(`
copy = col.models.copy(col.models.by_name("${stock}"), add=False)
copy["name"] = "${modelName}"
col.models.add_dict(copy)`);
  const seeded = await seedNote(t.anki, { model: modelName, fields });
  return { ...seeded, modelName, id: seeded.note, query: `nid:${seeded.note}` };
}
type Note = Awaited<ReturnType<typeof noteOfCopy>>;

const cloze = () => noteOfCopy('Cloze', { Text: '{{c1::one}} {{c2::two}} {{c3::three}}' });
const twoWay = () =>
  noteOfCopy('Basic (optional reversed card)', { Front: 'a', Back: 'b', 'Add Reverse': 'y' });
const oneGap = { Text: '{{c1::one}} two three' };
const fronts = (name: string, Front: string, Back = 'back') => ({ templates: { [name]: { Front, Back } } });

/** As Anki draws them. It fills most blank fronts with a link to its manual. */
const blankAmong = (cards: number[]): Promise<number> =>
  t.anki.python(`
fronts = [col.get_card(card).render_output().question_text for card in ${JSON.stringify(cards)}]
result = sum(not front or "docs.ankiweb.net" in front for front in fronts)`);

const EDITS: [tool: string, what: string, blank: number, () => Promise<Note>, (note: Note) => object][] = [
  ['updateNoteFields', 'removes gaps', 2, cloze, ({ id }) => ({ note: { id, fields: oneGap } })],
  ['updateNoteFields', 'empties a back', 1, twoWay, ({ id }) => ({ note: { id, fields: { Back: '<br>' } } })],
  ['update_notes', 'removes gaps', 2, cloze, ({ id }) => ({ notes: [{ id, fields: oneGap }] })],
  [
    'find_replace',
    'renumbers a gap',
    1,
    cloze,
    ({ query }) => ({ query, find: '{{c3::', replace: '{{c4::' }),
  ],
  ['find_replace', 'empties a condition', 1, twoWay, ({ query }) => ({ query, find: 'y', replace: '' })],
  ['change_note_type', 'finds no gap', 2, twoWay, ({ query }) => ({ query, to: 'Cloze' })],
  [
    'change_note_type',
    'drops a field',
    1,
    twoWay,
    ({ query }) => ({ query, to: 'Basic (and reversed card)', field_map: { Back: '' } }),
  ],
  [
    'updateModelTemplates',
    'turns a condition round',
    1,
    twoWay,
    ({ modelName }) => ({
      modelName,
      ...fronts('Card 2', '{{^Add Reverse}}{{Back}}{{/Add Reverse}}<!--{{Back}}-->'),
    }),
  ],
  [
    'updateModelTemplates',
    'hides gaps in another field',
    3,
    cloze,
    ({ modelName }) => ({ modelName, ...fronts('Cloze', '{{cloze:Back Extra}}', '{{cloze:Back Extra}}') }),
  ],
  [
    'removeModelField',
    'takes the gaps',
    3,
    cloze,
    ({ modelName }) => ({ modelName, fieldName: 'Text', confirmDeletion: true }),
  ],
];

it.each(EDITS.filter(([tool]) => (onOwnActions || tool !== 'change_note_type') && applies(tool)))(
  '%s that %s counts its blank cards, and needs force once they are studied',
  async (tool, _, blank, seed, argumentsFor) => {
    const note = await seed();
    const args = argumentsFor(note);
    // Over AnkiConnect, removing a sort field needs force for a reason of its own.
    const force = tool === 'removeModelField' && !onOwnActions;
    expect((await t.call(tool, { ...args, force, dry_run: true })).blank_cards).toBe(blank);

    await study(t.anki, note.cards);
    const before = await collectionState(t.anki);
    const refusal = new RegExp(
      `${blank} cards? blank, ${blank} of them studied, as in note ${note.id}.*force`,
    );
    expect(await t.fail(tool, args)).toMatch(refusal);
    expect(JSON.stringify(await t.raw(tool, { ...args, dry_run: true }))).toMatch(refusal);
    expect(await collectionState(t.anki)).toEqual(before);

    const done = await t.call(tool, { ...args, force: true });
    expect([done.blank_cards, await blankAmong(note.cards)]).toEqual([blank, blank]);
    await t.call('undo_change', { change_id: done.changeId });
    expect(await collectionState(t.anki)).toEqual(before);
  },
);

it('does not count a card that was blank already, or that has been removed', async () => {
  const { id, cards } = await cloze();
  await study(t.anki, cards);
  await t.anki.call('updateNoteFields', { note: { id, fields: { Text: '{{c1::one}} {{c3::three}}' } } });
  await t.anki.python(`col.remove_cards_and_orphaned_notes([${cards[2]}])`);
  expect((await t.call('updateNoteFields', { note: { id, fields: oneGap } })).blank_cards).toBeUndefined();
});

itWith('editing of note types')(
  'counts a card whose question Anki would swap for another field',
  async () => {
    const { modelName, cards } = await twoWay();
    await study(t.anki, cards);
    expect(
      await t.fail('removeModelField', { modelName, fieldName: 'Back', confirmDeletion: true }),
    ).toContain('1 card blank');
  },
);

(onOwnActions ? itWith('editing of note types') : it.skip)(
  'change_note_type needs force to delete a studied card',
  async () => {
    const { query, cards } = await twoWay();
    await study(t.anki, cards);
    expect(await t.fail('change_note_type', { query, to: 'Basic' })).toMatch(
      /delete 1 card, 1 of them studied/,
    );
    expect((await t.call('change_note_type', { query, to: 'Basic', force: true })).lost.cards).toBe(1);
  },
);
