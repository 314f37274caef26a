import { onOwnActions } from '../support/anki';
import { collectionState, study } from '../support/history';
import { cardOf, noteOf, seedNote } from '../support/seed';
import { useAnki } from '../support/server';

const t = useAnki();
afterEach(() => jest.restoreAllMocks());

const undo = ({ changeId }) => t.call('undo_change', { change_id: changeId });
const type = (id: number, Back: string) =>
  t.anki.call('updateNoteFields', { note: { id, fields: { Back } } });
const backOf = async (note: number) => (await noteOf(t.anki, note)).fields?.Back.value;
const seedIn = async (deck: string, count: number) => {
  const notes: Awaited<ReturnType<typeof seedNote>>[] = [];
  for (let n = 0; n < count; n++)
    notes.push(await seedNote(t.anki, { deck, fields: { Front: `${deck} ${n}`, Back: 'colour' } }));
  return notes;
};

/** The person acts once, just after the server has had the reply to this action. */
function after(action: string, person: () => Promise<unknown>) {
  const anki = t.collection;
  const call = anki.call.bind(anki) as (...args: unknown[]) => Promise<unknown>;
  let acting: Promise<unknown> | undefined;
  jest.spyOn(anki, 'call').mockImplementation((async (name: string, params: unknown) => {
    const result = await call(name, params);
    if (name === action) await (acting ??= person());
    return result;
  }) as never);
}

describe('a deletion', () => {
  it('leaves a studied note that enters the deck during the backup, and the deck', async () => {
    const [[going], [entering]] = [await seedIn('Entered', 1), await seedIn('Outside', 1)];
    await study(t.anki, entering.cards);
    after('exportNotes', () => t.anki.call('changeDeck', { cards: entering.cards, deck: 'Entered' }));

    const result = await t.call('delete_deck', { deck_name: 'Entered', confirmDeletion: true });
    expect(result).toMatchObject({ success: false, decks_deleted: 0, notes_deleted: 1, cards_deleted: 1 });
    expect(result.message).toContain('Kept the deck "Entered"');
    expect(await cardOf(t.anki, entering.card)).toMatchObject({ deckName: 'Entered', reps: 1 });
    await undo(result);
    expect((await cardOf(t.anki, going.card)).deckName).toBe('Entered');
  });

  it('leaves and names the notes that are edited, rated or moved away during the backup', async () => {
    const [edited, rated, moved, going] = await seedIn('Busy', 4);
    after('exportNotes', async () => {
      await type(edited.note, 'typed');
      await study(t.anki, rated.cards);
      await t.anki.call('changeDeck', { cards: moved.cards, deck: 'Rescued' });
    });

    const result = await t.call('delete_deck', { deck_name: 'Busy', confirmDeletion: true });
    expect(result).toMatchObject({ decks_deleted: 0, notes_deleted: 1, cards_deleted: 1 });
    for (const { note } of [edited, rated, moved]) expect(result.warning).toContain(`note ${note}`);
    expect([await backOf(edited.note), await backOf(moved.note), await backOf(going.note)]).toEqual([
      'typed',
      'colour',
      undefined,
    ]);
    expect((await undo(result)).restored).toBe('1 note');
    expect((await cardOf(t.anki, rated.card)).reps).toBe(1);
  });

  it('counts only the notes that it took', async () => {
    const [edited, going] = await seedIn('Counted', 2);
    after('exportNotes', () => type(edited.note, 'typed'));
    expect(await t.call('deleteNotes', { query: 'deck:Counted', confirmDeletion: true })).toMatchObject({
      ...{ success: false, deletedCount: 1, deletedNoteIds: [going.note], cardsDeleted: 1 },
    });
    expect(await backOf(edited.note)).toBe('typed');
  });

  (onOwnActions ? it : it.skip)('of empty cards leaves one that has just been given text', async () => {
    const cloze = { model: 'Cloze', fields: { Text: '{{c1::a}} {{c2::b}}' } };
    const { note, cards } = await seedNote(t.anki, cloze);
    const write = (Text: string) => t.anki.call('updateNoteFields', { note: { id: note, fields: { Text } } });
    await write('{{c1::a}} b');
    after('emptyCards', () => write('{{c1::a}} {{c2::b}} again'));
    expect((await t.call('clean_collection', { kinds: ['empty_cards'] })).removed).toEqual({
      empty_cards: 0,
    });
    expect((await noteOf(t.anki, note)).cards).toEqual(cards);
  });
});

describe('an edit', () => {
  const replace = (deck: string) =>
    t.call('find_replace', { query: `deck:${deck}`, find: 'colour', replace: 'color' });

  it('leaves and names a field that is saved after the plan has read it', async () => {
    const [typed, other] = await seedIn('Replaced', 2);
    after('notesInfo', () => type(typed.note, 'my colour'));
    const result = await replace('Replaced');
    expect(result).toMatchObject({
      matched: 2,
      updated: 1,
      warning: expect.stringContaining(`${typed.note}`),
    });
    expect([await backOf(typed.note), await backOf(other.note)]).toEqual(['my colour', 'color']);
    await undo(result);
    expect([await backOf(typed.note), await backOf(other.note)]).toEqual(['my colour', 'colour']);
  });

  it.each(['updateNoteFields', 'update_notes'])('by %s does not overwrite it either', async (tool) => {
    const [{ note }] = await seedIn(tool, 1);
    after('notesInfo', () => type(note, 'typed'));
    const edit = { id: note, fields: { Back: 'ours' } };
    const result = await t.raw(tool, tool === 'update_notes' ? { notes: [edit] } : { note: edit });
    expect(result.content[0].text).toContain(`note ${note}`);
    expect(await backOf(note)).toBe('typed');
  });

  it('is undone but for a field that is saved during the undo', async () => {
    const [typed, other] = await seedIn('Undone', 2);
    const change = await replace('Undone');
    after('notesInfo', () => type(typed.note, 'typed'));
    expect(await undo(change)).toMatchObject({
      restored: '1 note',
      warning: expect.stringContaining(`note ${typed.note}`),
    });
    expect([await backOf(typed.note), await backOf(other.note)]).toEqual(['typed', 'colour']);
  });
});

// Over AnkiConnect, the journal's read is the one just before the write.
(onOwnActions ? it : it.skip)('refuses a reset of a card that is rated just before it', async () => {
  const [{ card, cards }] = await seedIn('Reset', 1);
  await study(t.anki, cards);
  let rated: object | undefined;
  after('cardSchedules', async () => {
    await study(t.anki, cards);
    rated = await collectionState(t.anki);
  });
  const error = await t.fail('forgetCards', { cards });
  expect(error).toContain(`card ${card}`);
  expect(error).not.toContain('in the journal');
  expect(await collectionState(t.anki)).toEqual(rated);
});
