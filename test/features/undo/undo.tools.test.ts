import { beyondRewrite, itWith, onOwnActions } from '../../support/anki';
import { collectionState, lendToFilteredDeck, pictureData, study, turnOnFsrs } from '../../support/history';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const unlessRewrite = beyondRewrite ? it.skip : it;
const t = useAnki();
const state = () => collectionState(t.anki);
const undo = ({ changeId }, force?: boolean) => t.call('undo_change', { change_id: changeId, force });
const refusal = ({ changeId }) => t.fail('undo_change', { change_id: changeId });
const edit = (id: number, fields: object) => t.call('updateNoteFields', { note: { id, fields } });
const add = (Front: string) =>
  t.call('addNote', { deckName: 'Default', modelName: 'Basic', fields: { Front } });

/** Makes a change, sees that it changed something, undoes it, and finds the collection as it was. */
async function expectReversible(tool: string, args: object) {
  const before = await state();
  const change = await t.call(tool, args);
  expect(await state()).not.toEqual(before);
  const undone = await undo(change);
  expect(await state()).toEqual(before);
  return { change, undone };
}

beforeAll(() => turnOnFsrs(t.anki));

describe('later work', () => {
  it('stays when an earlier change to another part of the same note or card is undone', async () => {
    const { note, card } = await seedNote(t.anki, { fields: { Front: 'one', Back: 'uno' }, tags: ['old'] });
    const changes = [
      await edit(note, { Back: 'eins' }),
      await t.call('addTags', { notes: [note], tags: 'first' }),
      await t.call('set_flag', { cards: [card], flag: 2 }),
    ];
    await edit(note, { Front: 'ONE' });
    await t.call('addTags', { notes: [note], tags: 'second' });
    await t.call('suspend', { cards: [card] });

    for (const change of changes) await undo(change);
    expect(await noteOf(t.anki, note)).toMatchObject({
      fields: { Front: { value: 'ONE' }, Back: { value: 'uno' } },
      tags: ['old', 'second'],
    });
    expect(await cardOf(t.anki, card)).toMatchObject({ flags: 0, queue: -1 });
  });

  it('on the same field is named and kept, unless force is set; and even then it can be had back', async () => {
    const { note } = await seedNote(t.anki);
    const back = async () => (await noteOf(t.anki, note)).fields.Back.value;
    const change = await edit(note, { Back: 'by the assistant' });
    await t.anki.call('updateNoteFields', { note: { id: note, fields: { Back: 'by hand' } } });

    expect(await refusal(change)).toContain(`note ${note} has changed since (field Back)`);
    expect(await back()).toBe('by hand');
    const forced = await undo(change, true);
    expect(await back()).toBe('back');
    await undo(forced);
    expect(await back()).toBe('by hand');
  });

  it('keeps an added note that has been studied or edited', async () => {
    const [studied, edited] = [await add('studied'), await add('edited')];
    await study(t.anki, (await noteOf(t.anki, studied.noteId)).cards);
    await edit(edited.noteId, { Back: 'more' });
    const before = await state();
    expect(await refusal(studied)).toContain('has changed since (reviews, scheduled cards)');
    expect(await refusal(edited)).toContain('has changed since (field Back)');
    expect(await state()).toEqual(before);

    const forced = await undo(studied, true);
    expect(forced.warning).toContain('reviews stay in the review log');
    expect(await noteOf(t.anki, studied.noteId)).toEqual({});
    await undo(forced);
    expect(await state()).toEqual(before);
  });

  it('keeps the schedule of a card that was studied after its due date was set', async () => {
    const { card } = await seedNote(t.anki);
    const change = await t.call('setDueDate', { cards: [card], days: '0' });
    await study(t.anki, [card]);
    expect(await refusal(change)).toContain(
      `card ${card} has changed since (schedule${onOwnActions ? ', details' : ''})`,
    );
  });

  it('names a note that has been deleted, and restores the rest when forced', async () => {
    const [gone, kept] = [await seedNote(t.anki), await seedNote(t.anki)];
    const change = await t.call('addTags', { notes: [gone.note, kept.note], tags: 'x' });
    await t.anki.call('deleteNotes', { notes: [gone.note] });
    expect(await refusal(change)).toContain(`note ${gone.note} has been deleted since`);
    expect(await undo(change, true)).toMatchObject({
      restored: '1 note',
      warning: expect.stringContaining(`${gone.note}`),
    });
    expect((await noteOf(t.anki, kept.note)).tags).toEqual([]);
  });

  it('keeps a new deck that has cards in it, even when forced', async () => {
    const change = await t.call('createDeck', { deckName: 'Filled' });
    const { card } = await seedNote(t.anki, { deck: 'Filled' });
    expect(await t.fail('undo_change', { change_id: change.changeId, force: true })).toContain(
      'only when it is empty',
    );
    expect((await cardOf(t.anki, card)).deckName).toBe('Filled');
  });

  it('keeps a stored file that a note has come to use', async () => {
    const change = await t.call('storeMediaFile', { filename: 'in use.png', data: pictureData() });
    await seedNote(t.anki, { fields: { Front: '<img src="in%20use.png">', Back: '' } });
    expect(await refusal(change)).toContain('A file that a note uses');
    expect((await state()).media).toHaveProperty(['in use.png']);
    await undo(change, true);
    expect((await state()).media).not.toHaveProperty(['in use.png']);
  });
});

describe('the journal', () => {
  it('lists changes in plain words, newest first, with what undid them', async () => {
    const { card } = await seedNote(t.anki, { fields: { Front: '<b>listed</b>' } });
    const moved = await t.call('changeDeck', { cards: [card], deck: 'Listed::Deep' });
    const undone = await undo(moved);
    const { changes, message } = await t.call('list_changes', { limit: 2 });
    expect(changes).toMatchObject([
      {
        changeId: undone.changeId,
        summary: 'Undid: Moved "listed" in "Default" to "Listed::Deep" (1 card, 2 decks)',
      },
      {
        changeId: moved.changeId,
        summary: 'Moved "listed" in "Default" to "Listed::Deep" (1 card, 2 decks)',
        undoneBy: undone.changeId,
      },
    ]);
    expect(Math.abs(Date.parse(changes[0].time) - Date.now())).toBeLessThan(60_000);
    expect(message).toContain('Pass offset 2');
  });

  it('undoes a change once, though a later one looks the same', async () => {
    const { card } = await seedNote(t.anki);
    const first = await t.call('suspend', { cards: [card] });
    const undone = await undo(first);
    await t.call('suspend', { cards: [card] });
    expect(await refusal(first)).toContain(
      `already been undone. To make it again, undo change ${undone.changeId}`,
    );
    expect((await cardOf(t.anki, card)).queue).toBe(-1);
  });

  it('records nothing for a dry run, a refusal, or a write that changed nothing', async () => {
    const { note, card } = await seedNote(t.anki, { tags: ['has'] });
    const data = pictureData();
    await t.anki.call('storeMediaFile', { filename: 'twice.png', data });
    const listed = await t.call('list_changes');
    const results = [
      await t.call('updateNoteFields', { note: { id: note, fields: { Back: 'x' } }, dry_run: true }),
      await t.call('addTags', { notes: [note], tags: 'has' }),
      await t.call('unsuspend', { cards: [card] }),
      await t.call('createDeck', { deckName: 'default' }),
      await t.call('storeMediaFile', { filename: 'Twice.png', data }),
      await t.call('deleteNotes', { notes: [1], confirmDeletion: true }),
    ];
    expect(await t.fail('suspend', { cards: [card, 1] })).not.toContain('journal');
    expect(results.filter(({ changeId }) => changeId)).toEqual([]);
    expect(await t.call('list_changes')).toEqual(listed);
  });

  it.each(['0000000000000', '../../srs.db'])('has no change %s', async (changeId) => {
    expect(await refusal({ changeId })).toContain(`The journal has no change "${changeId}". list_changes`);
  });
});

describe('what comes back', () => {
  it('a parent tag goes without its children', async () => {
    const { note } = await seedNote(t.anki, { tags: ['bio::cell'] });
    await expectReversible('addTags', { notes: [note], tags: 'bio' });
    await expectReversible('removeTags', { notes: [note], tags: 'bio bio::cell' });
  });

  it('the card that an edit generated goes with the edit', async () => {
    const { note } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: '{{c1::Lima}} is in Peru' } });
    const { undone } = await expectReversible('updateNoteFields', {
      note: { id: note, fields: { Text: '{{c1::Lima}} is in {{c2::Peru}}' } },
    });
    await undo(undone);
    expect((await noteOf(t.anki, note)).cards).toHaveLength(2);
  });

  it('an added note takes its new pictures with it', async () => {
    const Back = `![](data:image/png;base64,${pictureData()})`;
    const { undone } = await expectReversible('addNote', {
      deckName: 'Default',
      modelName: 'Basic',
      format: 'markdown',
      fields: { Front: 'pictured', Back },
    });
    expect(undone.restored).toBe('1 media file, 1 note');
  });

  it('an occlusion note goes, and its picture stays', async () => {
    await t.anki.call('storeMediaFile', { filename: 'map.png', data: pictureData() });
    const masks = [{ left: 0, top: 0, width: 0.5, height: 0.5 }];
    await expectReversible('add_occlusion', { deck_name: 'Default', image: 'map.png', masks });
  });

  unlessRewrite(
    'a reset card has its FSRS memory again, and the add-on says what stays in the log',
    async () => {
      const { card } = await seedNote(t.anki);
      await study(t.anki, [card]);
      const { change, undone } = await expectReversible('forgetCards', { cards: [card] });
      const warning = onOwnActions ? undefined : expect.stringContaining("stays in Anki's review log");
      expect([change.warning, undone.warning]).toEqual([warning, warning]);
    },
  );

  it('a due date returns, and the add-on says what stays in the log', async () => {
    const { card } = await seedNote(t.anki);
    await study(t.anki, [card]);
    const { change, undone } = await expectReversible('setDueDate', { cards: [card], days: '90' });
    const warning = onOwnActions ? undefined : expect.stringContaining("stays in Anki's review log");
    expect([change.warning, undone.warning]).toEqual([warning, warning]);
  });

  unlessRewrite('a buried card that was suspended is buried again', async () => {
    const { card } = await seedNote(t.anki);
    await t.anki.python(`col.sched.bury_cards([${card}])`);
    await expectReversible('suspend', { cards: [card] });
  });

  itWith('filtered decks').each([
    ['changeDeck', { deck: 'Default' }],
    ['setDueDate', { days: '40' }],
  ])('a card that %s took from a filtered deck has its own deck and due date', async (tool, args) => {
    const { card } = await seedNote(t.anki, { deck: 'Own' });
    await study(t.anki, [card]);
    const { due } = await cardOf(t.anki, card);
    await lendToFilteredDeck(t.anki, `Cram for ${tool}`, [card]);
    await undo(await t.call(tool, { cards: [card], ...args }));
    await t.anki.call('deleteDecks', { decks: [`Cram for ${tool}`], cardsToo: true });
    expect(await cardOf(t.anki, card)).toMatchObject({ deckName: 'Own', due });
  });

  itWith('editing of note types')(
    'a removed field has its place, its text and its templates, and both results name the one-way sync',
    async () => {
      await seedNote(t.anki, {
        model: 'Basic (optional reversed card)',
        fields: { Front: 'f', Back: 'b', 'Add Reverse': 'y' },
      });
      const { change, undone } = await expectReversible('removeModelField', {
        modelName: 'Basic (optional reversed card)',
        fieldName: 'Back',
        confirmDeletion: true,
      });
      for (const { warning } of [change, undone]) {
        expect(warning).toMatch(/The next sync must be one-way[^]*upload\./);
        expect(warning.match(/The next sync must be one-way/g)).toHaveLength(1);
      }
    },
  );

  itWith('editing of note types')(
    'a blank back is blank again, though Anki ignores a blank template',
    async () => {
      const cardTemplates = [{ Name: 'Card', Front: '{{Q}}', Back: '' }];
      await t.anki.call('createModel', { modelName: 'One-sided', inOrderFields: ['Q'], cardTemplates });
      const templates = { Card: { Front: '{{Q}}', Back: 'text' } };
      await expectReversible('updateModelTemplates', { modelName: 'One-sided', templates });
    },
  );

  itWith('editing of note types')('an added field stays once a template shows it', async () => {
    const change = await t.call('addModelField', { modelName: 'Cloze', fieldName: 'Source' });
    const Cloze = { Front: '{{cloze:Text}}', Back: '{{cloze:Text}} {{Source}}' };
    await t.call('updateModelTemplates', { modelName: 'Cloze', templates: { Cloze } });
    expect(await refusal(change)).toContain('field "Source" has changed since (use in templates)');
  });

  itWith('editing of note types')('an added field stays once it holds text', async () => {
    const modelName = 'Basic (type in the answer)';
    const change = await t.call('addModelField', { modelName, fieldName: 'Hint' });
    const { note } = await seedNote(t.anki, { model: modelName, fields: { Front: 'f', Hint: 'mine' } });
    expect(await refusal(change)).toContain(`field "Hint" has changed since (text, note ${note})`);
  });

  (onOwnActions ? it.skip : it)('a rating on the desktop is left to Anki', async () => {
    const { card } = await seedNote(t.anki);
    expect((await t.call('rate_card', { card_id: card, rating: 3 })).changeId).toBeUndefined();
  });
});
