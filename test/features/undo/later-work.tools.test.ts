import fs from 'node:fs';
import { join } from 'node:path';
import { Pace, Writer } from '../../../src/toolkit';
import { UndoService } from '../../../src/features/undo';
import { has, itWith, onStore, source, target } from '../../support/anki';
import { tempFolder } from '../../support/folders';
import { collectionState, study, watchSchema } from '../../support/history';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const isAnkiConnect = target === 'connect' || target === 'desktop';
const state = () => collectionState(t.anki);
const undo = ({ changeId }, more = {}) => t.call('undo_change', { change_id: changeId, ...more });
const refusal = ({ changeId }) => t.fail('undo_change', { change_id: changeId });
const cardsOf = async (note: number): Promise<number[]> => (await noteOf(t.anki, note)).cards;
const add = (Front: string) =>
  t.call('addNote', { deckName: 'Default', modelName: 'Basic', fields: { Front } });
const twoTemplates = (modelName: string) => ({
  modelName,
  inOrderFields: ['A', 'B'],
  cardTemplates: ['A', 'B'].map((Name) => ({ Name, Front: `{{${Name}}}`, Back: 'back' })),
});

describe('an added note stays', () => {
  it('once its card was studied, even if it was then reset with its counts', async () => {
    const change = await add('studied and reset');
    const cards = await cardsOf(change.noteId);
    await study(t.anki, cards);
    await t.anki.python(`col.sched.schedule_cards_as_new([${cards}], reset_counts=True)`);
    expect(await refusal(change)).toContain('has changed since (reviews)');
  });

  it('once its card was given a due date', async () => {
    const change = await add('given a date');
    await t.anki.python(`col.sched.set_due_date([${await cardsOf(change.noteId)}], "5")`);
    expect(await refusal(change)).toContain('has changed since (scheduled cards)');
  });
});

itWith('editing of note types')(
  'brings back no template that was replaced after the note was deleted',
  async () => {
    await t.anki.call('createModel', twoTemplates('Pair'));
    const { note } = await seedNote(t.anki, { model: 'Pair', fields: { A: 'a', B: 'b' } });
    const change = await t.call('deleteNotes', { notes: [note], confirmDeletion: true });
    await t.anki.python(`
note_type = col.models.by_name("Pair")
col.models.remove_template(note_type, note_type["tmpls"][1])
col.models.add_template(note_type, {**col.models.new_template("B"), "qfmt": "{{B}}?", "afmt": "new"})
col.models.update_dict(note_type)`);
    const [before, needsOneWaySync] = [await state(), await watchSchema(t.anki)];
    expect(await refusal(change)).toMatch(/lost a card template.*force.*one-way sync/);
    expect([await state(), await needsOneWaySync()]).toEqual([before, false]);
  },
);

it('with skip_changed undoes what is untouched, names the rest, and can finish later', async () => {
  const text = Array.from({ length: 10 }, (_, n) => `skip ${n},back`).join('\n');
  const change = await t.call('import_notes', { text, deck_name: 'Partly' });
  const inDeck = (): Promise<number[]> => t.anki.call('findNotes', { query: 'deck:Partly' });
  const studied = (await inDeck()).sort().slice(0, 3);
  for (const note of studied) await study(t.anki, await cardsOf(note));

  expect(await refusal(change)).toContain('skip_changed');
  const { restored, warning } = await undo(change, { skip_changed: true });
  expect([restored, (await inDeck()).sort()]).toEqual(['7 notes', studied]);
  for (const note of studied) expect(warning).toContain(`note ${note} has changed since`);
  expect((await undo(change, { force: true })).restored).toBe('1 deck, 3 notes');
});

it('stops a long undo between steps, and keeps a note that is studied while it runs', async () => {
  const before = await state();
  const text = Array.from({ length: 2100 }, (_, n) => `long ${n},back`).join('\n');
  const change = await t.call('import_notes', { text, deck_name: 'Long' });
  const undoAt = (pace: Pace, meanwhile = async () => {}) =>
    t.app.get(Writer).write({ name: 'undo', effect: 'change', sources: [source], pace }, async () => {
      const plan = await (await t.service(UndoService)).plan(change.changeId, pace);
      await meanwhile();
      return plan;
    });
  const first = await undoAt(new Pace(() => {}, new AbortController().signal, 0));
  expect(first).toMatchObject({ restored: '2000 notes', remaining: 101 });
  await undo(first as { changeId: string });

  const [card] = await t.anki.call('findCards', { query: '"front:long 2099"' });
  const second = await undoAt(new Pace(() => {}, new AbortController().signal, Infinity), () =>
    study(t.anki, [card]),
  );
  expect(second).toMatchObject({
    restored: '2099 notes',
    warning: expect.stringContaining('has changed since'),
  });
  expect((await undo(change, { force: true })).restored).toBe('1 deck, 1 note');
  expect(await state()).toEqual(before);
}, 300_000);

it('goes on with a long undo where it stopped, and leaves a note that was studied between the calls', async () => {
  const before = await state();
  const text = Array.from({ length: 6100 }, (_, n) => `longer ${n},back`).join('\n');
  const { changeId } = await t.call('import_notes', { text, deck_name: 'Longer' });
  const oneStep = () => {
    const pace = new Pace(() => {}, new AbortController().signal, 0);
    return t.app
      .get(Writer)
      .write({ name: 'undo', effect: 'change', sources: [source], pace }, async () =>
        (await t.service(UndoService)).plan(changeId, pace),
      );
  };
  expect((await oneStep()).restored).toBe('2000 notes');
  await study(t.anki, await t.anki.call('findCards', { query: '"front:longer 6099"' }));
  expect((await oneStep()).restored).toBe('2000 notes');
  expect(await undo({ changeId })).toMatchObject({
    restored: '2099 notes',
    warning: expect.stringContaining('Left alone'),
  });
  expect(await t.anki.call('findNotes', { query: 'deck:Longer' })).toHaveLength(1);
  await undo({ changeId }, { force: true });
  expect(await state()).toEqual(before);
}, 300_000);

it('lists and undoes a change whose text holds a line separator', async () => {
  const change = await t.call('createDeck', { deckName: 'one\u2028two' });
  expect(JSON.stringify(await t.call('list_changes'))).toContain(change.changeId);
  expect((await undo(change)).restored).toBe('1 deck');
});

describe('a new note type', () => {
  (isAnkiConnect ? it : it.skip)('gets no changeId where it cannot be removed', async () => {
    expect((await t.call('createModel', twoTemplates('Staying'))).changeId).toBeUndefined();
  });

  (isAnkiConnect ? it.skip : it)(
    'is removed, comes back as it was, and stays once a note uses it',
    async () => {
      const before = await state();
      const change = await t.call('createModel', twoTemplates('Made'));
      const after = await state();
      const undone = await undo(change);
      expect([await state(), undone.warning]).toEqual([
        before,
        has('sync') ? expect.stringContaining('one-way') : undefined,
      ]);
      await undo(undone);
      expect([await state(), (await t.anki.call('modelNamesAndIds')).Made]).toEqual([after, change.modelId]);

      await seedNote(t.anki, { model: 'Made', fields: { A: 'mine' } });
      expect(await t.fail('undo_change', { change_id: change.changeId, force: true })).toContain(
        'no note uses it',
      );
    },
  );

  it('goes with the import that brought it, as do all of its files', async () => {
    const path = join(tempFolder(), 'shared.apkg');
    await t.anki.python(`
from anki.collection import Collection, ExportAnkiPackageOptions
other = Collection(${JSON.stringify(join(tempFolder(), 'other.anki2'))})
note_type = other.models.copy(other.models.by_name("Basic"))
note = other.new_note(note_type)
note["Front"] = "".join(f'<img src="{other.media.write_data(f"p{n}.png", bytes([n]))}">' for n in range(210))
other.add_note(note, other.decks.id("Shared"))
other.export_anki_package(out_path=${JSON.stringify(path)}, options=ExportAnkiPackageOptions(with_media=True), limit=None)
other.close()`);
    const before = await state();
    const { restored } = await undo(await t.call('import_notes', { path }));
    expect(restored).toBe(`1 deck, 210 media files, 1 note${isAnkiConnect ? '' : ', 1 note type'}`);
    const after = await state();
    expect(isAnkiConnect ? { ...after, noteTypes: before.noteTypes } : after).toEqual(before);
  });
});

it('says so when a card is rated twice in a row', async () => {
  const { card } = await seedNote(t.anki);
  const rate = async () => (await t.call('rate_card', { card_id: card, rating: 1 })).warning;
  expect([await rate(), await rate()]).toEqual([undefined, expect.stringContaining('two reviews')]);
  await t.call('present_card', { card_id: card });
  expect(await rate()).toBeUndefined();
});

(onStore ? it.skip : it)(
  'moves only one of two cards that read the same, however far apart they are',
  async () => {
    await t.anki.python(`
for n in range(101):
    note = col.new_note(col.models.by_name("Basic"))
    note.fields = [f"moving {n % 100}", "back"]
    col.add_note(note, col.decks.id("Moving"))`);
    const request = { to: 'store', query: 'deck:Moving' };
    const counts = { moved: 100, skippedCount: 1 };
    expect(await t.call('transfer_cards', { ...request, dry_run: true })).toMatchObject(counts);
    expect(await t.call('transfer_cards', request)).toMatchObject(counts);
    expect((await t.call('stats')).total).toBe(100);
    expect(await t.anki.call('findCards', { query: 'deck:Moving -is:suspended' })).toHaveLength(1);
  },
);

itWith('editing of note types')(
  'keeps the text of a removed field in pages, and brings all of it back',
  async () => {
    await t.anki.call('createModel', twoTemplates('Essays'));
    await t.anki.python(`
for n in range(230):
    note = col.new_note(col.models.by_name("Essays"))
    note.fields = [f"essay {n}", f"{n} " + "я" * 5000]
    col.add_note(note, 1)
note_type = col.models.by_name("Essays")
col.models.remove_template(note_type, note_type["tmpls"][1])
col.models.update_dict(note_type)`);
    const before = await state();
    const change = await t.call('removeModelField', {
      modelName: 'Essays',
      fieldName: 'B',
      confirmDeletion: true,
    });
    expect(fs.readdirSync(join(t.settings.home, 'journal', change.changeId))).toHaveLength(3);
    await undo(change);
    expect(await state()).toEqual(before);
  },
);

it('names a full disk as the cause', async () => {
  const full = Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  jest.spyOn(fs.promises, 'writeFile').mockRejectedValueOnce(full);
  const { note } = await seedNote(t.anki);
  expect(await t.fail('export_notes', { query: `nid:${note}`, format: 'csv' })).toContain('a disk is full');
});
