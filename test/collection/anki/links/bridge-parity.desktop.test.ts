import { startAnki, type TestAnki } from '../../../support/anki';

// The bridge is our reading of the add-on. Here both get the same calls, and the real one decides.

const basic = (Front: string, rest = {}) => ({
  deckName: 'A::B',
  modelName: 'Basic',
  fields: { Front, back: 'b' },
  ...rest,
});

/** Ids and times differ between two collections. */
const masked = (value: unknown) =>
  JSON.parse(
    JSON.stringify(value, (key, each) => (['id', 'mod', 'usn'].includes(key) ? 0 : each)).replace(
      /\d{10,13}/g,
      '1',
    ),
  );

async function transcript(anki: TestAnki) {
  const lines: unknown[] = [];
  const call = async (action: string, params?: object) => {
    const outcome = await anki.call(action, params).catch((error) => `error: ${error.message}`);
    lines.push([action, masked(outcome)]);
    return outcome;
  };

  await call('createDeck', { deck: 'A::B' });
  const note = await call('addNote', { note: basic('one', { tags: ['x', 'y::z'] }) });
  const drafts = [
    basic('one'),
    basic(''),
    basic('{{c1::gap}}'),
    basic('two', { deckName: 'None' }),
    basic('two', { modelName: 'None' }),
    basic('one', { options: { allowDuplicate: true } }),
    basic('one', { deckName: 'A', options: { duplicateScope: 'deck' } }),
    basic('<b>one</b>', {
      deckName: 'A',
      options: { duplicateScope: 'deck', duplicateScopeOptions: { checkChildren: true } },
    }),
  ];
  await call('canAddNotesWithErrorDetail', { notes: drafts });
  await call('addNotes', { notes: [basic('two'), basic('one')] });
  await call('updateNoteFields', { note: { id: note, fields: { Back: 'new', front: 'ignored' } } });
  await call('updateNoteFields', { note: { id: 42, fields: {} } });
  await call('replaceTags', { notes: [note], tag_to_replace: 'X', replace_with_tag: 'w' });
  await call('removeTags', { notes: [note], tags: 'y' });
  await call('getTags');
  await call('notesModTime', { notes: [note, 42] });
  const [{ cards }] = await call('notesInfo', { notes: [note, 42] });

  await call('answerCards', { answers: [{ cardId: cards[0], ease: 5 }] });
  await call('answerCards', { answers: [{ cardId: 42, ease: 3 }] });
  await call('setDueDate', { cards, days: '1!' });
  for (const action of [
    'cardsModTime',
    'getEaseFactors',
    'areSuspended',
    'getDecks',
    'getReviewsOfCards',
    'cardsToNotes',
  ]) {
    await call(action, { cards: [...cards, 42] });
  }
  await call('getIntervals', { cards });
  await call('cardReviews', { deck: 'A::B', startID: 0 });
  await call('getNumCardsReviewedByDay');
  await call('getDeckStats', { decks: ['A::B', 'Default'] });
  await call('getDeckConfig', { deck: 'A' });
  await call('suspend', { cards: [42] });
  await call('setSpecificValueOfCard', { card: cards[0], keys: ['flags'], newValues: [2] });
  await call('setSpecificValueOfCard', { card: cards[0], keys: ['ivl'], newValues: [2] });
  await call('forgetCards', { cards });
  const [info] = await anki.call('cardsInfo', { cards });
  // Its labels hold an interval with random fuzz.
  lines.push(masked({ ...info, nextReviews: info.nextReviews.length }));

  const modelName = 'Mine';
  await call('createModel', {
    modelName,
    inOrderFields: ['Q', 'A'],
    cardTemplates: [{ Front: '{{Q}}', Back: '{{A}}' }],
  });
  await call('modelFieldAdd', { modelName, fieldName: 'C', index: 0 });
  await call('modelFieldRename', { modelName, oldFieldName: 'Q', newFieldName: 'R' });
  await call('modelFieldReposition', { modelName, fieldName: 'C', index: 9 });
  await call('modelFieldRemove', { modelName, fieldName: 'None' });
  await call('updateModelTemplates', {
    model: { name: modelName, templates: { 'Card 1': { Front: '', Back: '{{C}}' } } },
  });
  await call('findModelsByName', { modelNames: [modelName] });

  for (const [data, deleteExisting] of [
    ['YQ==', true],
    ['Yg==', false],
    ['Yw==', true],
  ]) {
    await call('storeMediaFile', { filename: 'a.png', data, deleteExisting });
  }
  await call('retrieveMediaFile', { filename: 'a.png' });
  await call('deleteMediaFile', { filename: 'a.png' });
  await call('getMediaFilesNames', { pattern: '*.png' });
  await call('deleteDecks', { decks: ['A'], cardsToo: true });
  await call('findNotes', { query: '' });
  return lines;
}

it('answers as the real add-on does', async () => {
  const [desktop, bridge] = [await startAnki(), await startAnki({ target: 'connect' })];
  try {
    expect(await transcript(bridge)).toEqual(await transcript(desktop));
  } finally {
    await Promise.all([desktop.stop(), bridge.stop()]);
  }
});
