import fc from 'fast-check';
import { LEAVES_FILTERED_DECK } from '../../../src/collection';
import { applies, onOwnActions } from '../../support/anki';
import { collectionState, pictureData, study, turnOnFsrs } from '../../support/history';
import { propertyRuns } from '../../support/property';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();

const modelName = 'Word';
const DECKS = ['Default', 'Verbs', 'Verbs::Irregular', 'New::Deep::Deeper'];
const TAGS = ['a', 'a::b', 'c_d', 'é'];
const FILES = ['one.png', 'two.png', 'three.png'];
const TEXTS = ['', 'plain', '<b>猫</b> &amp; "x"', '<img src="one.png">', '{{c1::a}} {{c2::b}} {{c3::c}}'];

/** Choices that a random number makes among what the collection holds at that moment. */
function choices(state: any, random: number) {
  let rest = random;
  const one = <T>(items: T[]): T => items[(rest = (rest * 48271) % 2147483647) % items.length]!;
  const some = (items: any[]) => [one(items), one(items), one(items)].map((item) => item?.id ?? 1);
  const fieldsOf = (name: string): string[] => state.noteTypes.find(([each]) => each === name)[2];
  return { one, random, notes: some(state.notes), cards: some(state.cards), fields: fieldsOf(modelName) };
}

const WRITES: Record<string, (choice: ReturnType<typeof choices>) => object | Promise<object>> = {
  addNote: ({ one, random, fields }) => ({
    deckName: one(DECKS.slice(0, 3)),
    modelName,
    fields: Object.fromEntries(fields.map((field) => [field, `${field} ${random}`])),
    tags: [one(TAGS)],
  }),
  addNotes: ({ random }) => ({
    deckName: 'Verbs',
    modelName: 'Cloze',
    notes: [1, 2].map((n) => ({ fields: { Text: `{{c1::${random}}} {{c${n}::${n}}}` } })),
  }),
  async updateNoteFields({ one, notes: [id] }) {
    const [{ fields = { Front: 0 } }] = await t.anki.call('notesInfo', { notes: [id] });
    return { note: { id, fields: { [one(Object.keys(fields))]: one(TEXTS) } } };
  },
  update_notes: ({ one, notes, fields }) => ({
    notes: [...new Set(notes)].map((id) => ({ id, fields: { [one(fields)]: one(TEXTS) } })),
  }),
  find_replace: ({ one, random }) => ({ query: 'deck:*', find: one(['o', 'a', '猫']), replace: `${random}` }),
  deleteNotes: ({ notes }) => ({ notes: notes.slice(1), confirmDeletion: true }),
  addTags: ({ one, notes }) => ({ notes, tags: `${one(TAGS)} ${one(TAGS)}` }),
  removeTags: ({ one, notes }) => ({ notes, tags: one(TAGS) }),
  replaceTags: ({ one, notes }) => ({
    notes,
    tagToReplace: one(TAGS),
    replaceWithTag: one(TAGS),
    children: one([true, false]),
  }),
  createDeck: ({ one }) => ({ deckName: `${one(DECKS)}::Child` }),
  changeDeck: ({ one, cards }) => ({ cards, deck: one(DECKS) }),
  reposition_cards: ({ one, notes }) => ({ query: `nid:${notes}`, start: one([undefined, 40]) }),
  set_deck_options: ({ one, random }) => ({
    deck_name: one(DECKS),
    ...one([{ new_per_day: random % 100 }, { learning_steps: `${1 + (random % 50)}m`, bury_siblings: true }]),
    scope: one(['deck', 'preset', 'today']),
  }),
  delete_deck: ({ one }) => ({ deck_name: one([...DECKS.slice(2), 'Cram']), confirmDeletion: true }),
  clean_collection: ({ one }) => ({ kinds: [one(['empty_cards', 'unused_media', 'empty_decks'])] }),
  suspend: ({ one, cards }) => one([{ cards }, { query: 'tag:a' }]),
  unsuspend: ({ cards }) => ({ cards }),
  set_flag: ({ one, cards }) => ({ cards, flag: one([0, 1, 7]) }),
  setDueDate: ({ one, cards }) => ({ cards, days: one(['0', '3-9', '20!']) }),
  forgetCards: ({ cards }) => ({ cards }),
  storeMediaFile: ({ one }) => ({
    filename: one(FILES),
    data: pictureData(),
    deleteExisting: one([true, false]),
  }),
  deleteMediaFile: ({ one }) => ({ filename: one(FILES) }),
  updateModelStyling: ({ random }) => ({ modelName, css: `.card { order: ${random} }` }),
  updateModelTemplates: ({ one, fields, random }) => ({
    modelName,
    templates: {
      [one(['Ask', 'Reverse'])]: { Front: `{{${one(fields)}}} ${random}`, Back: `{{${one(fields)}}}` },
    },
  }),
  addModelField: ({ one, random }) => ({ modelName, fieldName: `F${random}`, index: one([0, 1, undefined]) }),
  removeModelField: ({ one, fields }) => ({ modelName, fieldName: one(fields), confirmDeletion: true }),
  renameModelField: ({ one, fields, random }) => ({
    modelName,
    oldFieldName: one(fields),
    newFieldName: `R${random}`,
  }),
  repositionModelField: ({ one, fields }) => ({ modelName, fieldName: one(fields), index: one([0, 1]) }),
  ...(onOwnActions && {
    rename_deck: ({ one }) => ({
      deck_name: one(DECKS.slice(1)),
      to: one([...DECKS, 'Words::Old']),
      merge: true,
    }),
    filtered_deck: ({ one, cards }) => ({
      deck_name: 'Cram',
      query: `cid:${cards}`,
      reschedule: one([true, false]),
    }),
    change_note_type: ({ one, notes }) => ({ query: `nid:${notes}`, to: one([modelName, 'Basic', 'Cloze']) }),
    rate_card: ({ one, cards }) => ({ card_id: cards[0], rating: one([1, 2, 3, 4]) }),
    bury_cards: ({ one, cards }) => ({ cards, unbury: one([true, false]) }),
  }),
};

beforeAll(async () => {
  await turnOnFsrs(t.anki);
  await t.anki.call('createModel', {
    modelName,
    inOrderFields: ['Word', 'Meaning', 'Notes'],
    cardTemplates: [
      { Name: 'Ask', Front: '{{Word}}?', Back: '{{Meaning}} {{Notes}}' },
      { Name: 'Reverse', Front: '{{Meaning}}', Back: '{{Word}}' },
    ],
  });
  for (const filename of FILES.slice(0, 2))
    await t.anki.call('storeMediaFile', { filename, data: pictureData() });
  for (const [i, text] of TEXTS.slice(0, 4).entries()) {
    const fields = { Word: `word ${i}`, Meaning: text, Notes: `notes ${i}` };
    const { card } = await seedNote(t.anki, {
      deck: DECKS[i % 3],
      model: modelName,
      fields,
      tags: TAGS.slice(i),
    });
    await study(t.anki, [card], i + 1);
  }
  const { card } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::Lima}}' } });
  await t.anki.call('suspend', { cards: [card] });
});

function expectState(found: object, wanted: object, culprit: string) {
  try {
    expect(found).toEqual(wanted);
  } catch (error: any) {
    throw new Error(`${culprit} left a difference. ${error.message}`, { cause: error });
  }
}

/** Makes the writes, undoes them newest first, and gives the names of those that changed something. */
async function writeAndUndo(writes: (readonly [string, number])[]) {
  const history = [];
  let state = await collectionState(t.anki);
  for (const [tool, random] of writes) {
    const args = await WRITES[tool]!(choices(state, random));
    const { changeId } = (await t.raw(tool, args)).structuredContent ?? {};
    const after = await collectionState(t.anki);
    if (changeId) history.unshift({ tool, changeId, before: state });
    else expectState(after, state, `${tool}, which gave no changeId,`);
    state = after;
  }
  for (const { tool, changeId, before } of history) {
    const { warning = '' } = await t.call('undo_change', { change_id: changeId });
    expect(warning).not.toMatch(/Not as it was|Not restored/);
    // A stated limit: the card goes home instead, so no earlier state can be reached again.
    if (warning.includes(LEAVES_FILTERED_DECK)) break;
    expectState(await collectionState(t.anki), before, `Undoing ${tool}`);
  }
  return history.map(({ tool }) => tool);
}

it('undoes each kind of write', async () => {
  const tools = Object.keys(WRITES).filter(applies);
  const unproven = new Set(tools);
  for (let random = 1; unproven.size > 0 && random < 30; random++) {
    for (const tool of await writeAndUndo([...unproven].map((tool, i) => [tool, random * 100 + i])))
      unproven.delete(tool);
  }
  expect([...unproven]).toEqual([]);
});

it('undoes any sequence of writes, newest first, and finds the collection as it was at each step', async () => {
  const write = fc.tuple(
    fc.constantFrom(...Object.keys(WRITES).filter(applies)),
    fc.noBias(fc.integer({ min: 1, max: 2 ** 30 })),
  );
  const sequence = fc.array(write, { minLength: 4, maxLength: 12 });
  // A failure leaves the collection changed, so a smaller case would not start from the same place.
  const options = { ...propertyRuns(5), endOnFailure: true };
  await fc.assert(
    fc.asyncProperty(sequence, async (writes) => void (await writeAndUndo(writes))),
    options,
  );
}, 3_600_000);
