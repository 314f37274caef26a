import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AnkiPackage } from '../../../src/collection';
import { eventually, itWith, target } from '../../support/anki';
import {
  collectionState,
  lendToFilteredDeck,
  pictureData,
  study,
  turnOnFsrs,
  watchSchema,
} from '../../support/history';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { startTestServer, useAnki } from '../../support/server';
import { setOptions } from '../../support/study';
import { isWindows } from '../../support/system';

const t = useAnki();
const state = () => collectionState(t.anki);
const remove = (...notes: number[]) => t.call('deleteNotes', { notes, confirmDeletion: true });
const undo = (change_id: string, force?: boolean) => t.call('undo_change', { change_id, force });
const exists = async (note: number) => 'noteId' in (await noteOf(t.anki, note));
let serial = 0;
const twoWay = (deck: string, Back = 'back') =>
  seedNote(t.anki, {
    deck,
    model: 'Basic (and reversed card)',
    fields: { Front: `two-way ${++serial}`, Back },
    tags: ['a::b', 'c'],
  });

async function noteOfOwnType(model: string) {
  await t.anki.call('createModel', {
    modelName: model,
    inOrderFields: ['Q', 'A', 'Source'],
    cardTemplates: [{ Name: 'Card', Front: '{{Q}}', Back: '{{A}}' }],
  });
  return (await seedNote(t.anki, { model, fields: { Q: 'q', A: 'a', Source: 'a book' } })).note;
}

beforeAll(() => turnOnFsrs(t.anki));

it('brings notes back with their ids, scheduling, FSRS memory and history, after a restart', async () => {
  const [studied, learning, marked] = [await twoWay('Es::Verbs'), await twoWay('Es'), await twoWay('Es')];
  await setOptions(t.anki, 'Es', 'deck["desc"] = "my words"');
  await t.anki.call('changeDeck', { cards: [studied.cards[1]], deck: 'Elsewhere' });
  await study(t.anki, studied.cards);
  await study(t.anki, [learning.card], 1);
  await t.anki.call('suspend', { cards: [marked.card] });
  await t.anki.python(
    `col.set_user_flag_for_cards(3, [${marked.card}]); col.sched.bury_cards([${marked.cards[1]}])`,
  );
  const before = await state();
  expect(before.cards[0].data.s).toBeGreaterThan(0);

  const { changeId, warning } = await remove(studied.note, learning.note, marked.note);
  expect(warning).toBeUndefined();
  expect(await state()).toMatchObject({ notes: [], decks: before.decks });

  const restarted = await startTestServer({ ...t.anki.env, ANKIMCP_HOME: t.settings.home });
  const result = await restarted.call('undo_change', { change_id: changeId }).finally(restarted.stop);
  expect(result).toEqual({
    undone: 'Deleted "two-way 1" in "Es::Verbs" and others',
    restored: '3 notes',
    changeId: expect.any(String),
  });
  expect(await state()).toEqual(before);

  const redone = await undo(result.changeId);
  expect((await state()).notes).toEqual([]);
  await undo(redone.changeId);
  expect(await state()).toEqual(before);
});

itWith('editing of note types')(
  'brings back only its own notes, and keeps later work on the others',
  async () => {
    const [first, second, kept] = [await twoWay('Mixed'), await twoWay('Mixed'), await twoWay('Mixed')];
    const { changeId } = await remove(first.note);
    await remove(second.note);
    await t.call('updateNoteFields', { note: { id: kept.note, fields: { Back: 'edited' } } });
    await t.call('updateModelStyling', {
      modelName: 'Basic (and reversed card)',
      css: '.card { color: teal }',
    });

    await undo(changeId);
    expect([await exists(first.note), await exists(second.note)]).toEqual([true, false]);
    expect((await noteOf(t.anki, kept.note)).fields.Back.value).toBe('edited');
    expect((await cardOf(t.anki, first.card)).css).toBe('.card { color: teal }');
  },
);

(target === 'engine' ? it.skip : itWith('windows'))(
  "leaves the deletion as the last step of Anki's own undo",
  async () => {
    const { note, cards } = await twoWay('Gui');
    await study(t.anki, cards);
    const before = await state();
    const { changeId } = await remove(note);
    await t.call('guiUndo');
    await eventually(async () => expect(await state()).toEqual(before));
    expect(await t.fail('undo_change', { change_id: changeId })).toContain('nothing left to undo');
  },
);

it('follows a deck that was renamed, and makes again one that was deleted', async () => {
  const [renamed, deleted] = [await twoWay('Old name'), await twoWay('Gone::Deep')];
  const { changeId } = await remove(renamed.note, deleted.note);
  await t.anki.python('col.decks.rename(col.decks.by_name("Old name"), "New name")');
  await t.anki.call('deleteDecks', { decks: ['Gone'], cardsToo: true });
  await undo(changeId);
  expect((await cardOf(t.anki, renamed.card)).deckName).toBe('New name');
  expect((await cardOf(t.anki, deleted.card)).deckName).toBe('Gone::Deep');
  expect(await t.anki.call('deckNames')).not.toContain('Old name');
});

itWith('filtered decks')(
  'sends a card that a filtered deck had borrowed home, on its own due date',
  async () => {
    const { note, cards, card } = await twoWay('Lender');
    await study(t.anki, cards);
    const atHome = await cardOf(t.anki, card);
    await lendToFilteredDeck(t.anki, 'Cram', [card]);
    const { decks } = await state();

    const { changeId, warning } = await remove(note);
    expect(warning).toContain('filtered deck');
    await undo(changeId);
    expect(await cardOf(t.anki, card)).toMatchObject({ deckName: 'Lender', due: atHome.due, queue: 2 });
    expect((await state()).decks).toEqual(decks);
  },
);

itWith('rollover hour')('keeps due dates at every hour at which the day may turn', async () => {
  const setRollover = (hour: number) =>
    t.anki.python(`p = col.get_preferences(); p.scheduling.rollover = ${hour}; col.set_preferences(p)`);
  const { note, cards } = await twoWay('Night owl');
  await study(t.anki, cards);
  for (const hour of [23, 0, 4]) {
    await setRollover(hour);
    const before = await state();
    await undo((await remove(note)).changeId);
    expect(await state()).toEqual(before);
  }
});

it('copies no media into a backup, and leaves the media folder as it finds it', async () => {
  for (const filename of ['stays.png', 'swapped.png'])
    await t.anki.call('storeMediaFile', { filename, data: pictureData() });
  const { note } = await twoWay('Pictures', '<img src="stays.png"><img src="swapped.png">');
  const before = await state();
  const { changeId } = await remove(note);
  const folder = join(t.settings.home, 'journal', changeId);
  const media = readdirSync(folder).map((file) =>
    AnkiPackage.with(join(folder, file), (copy) => copy.media.size),
  );
  expect(await Promise.all(media)).toEqual([0]);
  await t.anki.call('storeMediaFile', { filename: 'swapped.png', data: pictureData() });
  const later = await state();

  await undo(changeId);
  expect(await state()).toEqual({ ...before, media: later.media });
});

it('names a file that has been deleted since its note was', async () => {
  for (const filename of ['cleared.png', 'kept.png'])
    await t.anki.call('storeMediaFile', { filename, data: pictureData() });
  const { note } = await twoWay('Pictures', '<img src="cleared.png"><img src="kept.png">');
  const { changeId } = await remove(note);
  await t.anki.call('deleteMediaFile', { filename: 'cleared.png' });
  expect((await undo(changeId)).warning).toMatch(/^The media folder lacks "cleared.png"\. /);
});

itWith('media folder').each([
  'pic[1].png',
  ...(isWindows ? [] : ['what?.png', 'a:b.png']),
  'no\u00a0break.png',
  `${'long'.repeat(33)}.png`,
])('brings back a studied deck that has the picture %s', async (name) => {
  const path = join(await t.anki.call('getMediaDirPath'), name);
  writeFileSync(path, pictureData(), 'base64');
  const deck_name = `Odd ${++serial}`;
  const notes = [await twoWay(deck_name, `<img src="${name}">`), await twoWay(deck_name)];
  await study(
    t.anki,
    notes.flatMap(({ cards }) => cards),
  );
  const before = await state();

  const deleted = await t.call('delete_deck', { deck_name, confirmDeletion: true });
  expect(deleted).toMatchObject({ success: true, notes_deleted: 2, cards_deleted: 4 });
  await undo(deleted.changeId);
  const after = await state();
  expect([after.notes, after.media]).toEqual([before.notes, before.media]);
  const apartFromDeck = (card: object) => ({ ...card, did: 0 });
  expect(after.cards.map(apartFromDeck)).toEqual(before.cards.map(apartFromDeck));
  rmSync(path);
});

itWith('editing of note types')(
  'fits the notes to fields that were renamed, added and moved, without a one-way sync',
  async () => {
    const modelName = 'Reshaped';
    const note = await noteOfOwnType(modelName);
    const { changeId } = await remove(note);
    await t.anki.call('modelFieldRename', { modelName, oldFieldName: 'A', newFieldName: 'Answer' });
    await t.anki.call('modelFieldAdd', { modelName, fieldName: 'Extra', index: 2 });
    const needsOneWaySync = await watchSchema(t.anki);
    const { noteTypes } = await state();

    expect((await undo(changeId)).warning).toBeUndefined();
    const after = await state();
    expect(after.notes.find(({ id }) => id === note).flds).toBe('q\x1fa\x1f\x1fa book');
    expect(after.noteTypes).toEqual(noteTypes);
    expect(await needsOneWaySync()).toBe(false);
  },
);

itWith('editing of note types')(
  'will not drop the text of a field that was removed, unless forced',
  async () => {
    const note = await noteOfOwnType('Shrunk');
    const { changeId } = await remove(note);
    await t.anki.call('modelFieldRemove', { modelName: 'Shrunk', fieldName: 'Source' });
    const needsOneWaySync = await watchSchema(t.anki);

    expect(await t.fail('undo_change', { change_id: changeId })).toContain(
      'no longer has the field "Source"',
    );
    expect(await exists(note)).toBe(false);
    expect((await undo(changeId, true)).warning).toContain('Its text was left out');
    expect(Object.keys((await noteOf(t.anki, note)).fields)).toEqual(['Q', 'A']);
    expect(await needsOneWaySync()).toBe(false);
  },
);

itWith('editing of note types')(
  'can be undone again for the notes that had to wait for their field',
  async () => {
    const [waiting, { note }] = [await noteOfOwnType('Waiting'), await seedNote(t.anki)];
    const { changeId } = await remove(waiting, note);
    const field = { modelName: 'Waiting', fieldName: 'Source' };
    await t.anki.call('modelFieldRemove', field);

    expect((await undo(changeId)).warning).toContain('Bring it back first');
    expect([await exists(waiting), await exists(note)]).toEqual([false, true]);
    await t.anki.call('modelFieldAdd', field);
    await undo(changeId);
    expect((await noteOf(t.anki, waiting)).fields.Source.value).toBe('a book');
  },
);

it('brings back a note type that was deleted since', async () => {
  const note = await noteOfOwnType('Discarded');
  const before = await state();
  const { changeId } = await remove(note);
  await t.anki.python('col.models.remove(col.models.id_for_name("Discarded"))');
  await undo(changeId);
  expect(await state()).toEqual(before);
});
