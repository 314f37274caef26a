import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dayOf } from '../../../src/collection';
import { scheduleIn } from '../../../src/collection/store';

import { startAnki } from '../../support/anki';
import { newCollection } from '../../support/collection';
import { root, tempFolder } from '../../support/folders';
import { collectionState } from '../../support/history';
import { seedNote } from '../../support/seed';
import { startTestServer, type TestServer, useAnki } from '../../support/server';
import { makeDue } from '../../support/study';
import { studiedInStore } from '../../support/store-history';
import { fileWith, workbookWith } from '../../support/transfer';

const SAMPLE = join(root, 'docs', 'sample-deck.apkg');

// The server under test has no Anki. `maker` only makes packages for it.
// Due days count from a collection's first day, which must not be today.
const maker = useAnki({ collection: newCollection('col.crt -= 400 * 86400') });
let t: TestServer;
beforeAll(async () => (t = await startTestServer({ TOOLSETS: 'store' })));
afterAll(() => t.stop());

const all = async () => (await t.rows.find()).reverse();
const sides = async () => (await all()).map(({ front, back }) => [front, back]);
afterEach(async () => t.rows.delete(...(await all()).map(({ card_id }) => card_id)));

describe('a list', () => {
  const LIST = [
    'word,meaning,tags',
    'uno,one,a',
    '"a < b & c","two\n  lines",',
    'dos,,',
    '{{c1::Lima}} is in {{c2::Peru}},,',
    'uno,one,',
    'uno,ace,',
    '<b>tres</b>,three,',
    '"<img src=""x.png"">",picture,',
    'gato [sound:gato.mp3],cat,',
  ].join('\n');

  it('accounts for every line, adds nothing twice, and is one change', async () => {
    const path = fileWith('Spanish.csv', LIST);
    const dry = await t.call('import_notes', { path, dry_run: true });
    expect([dry.created, await all()]).toEqual([8, []]);

    const result = await t.call('import_notes', { path });
    expect(result).toMatchObject({
      ...{ created: 8, cards: 9, skipped: 1, failed: 0, skippedLines: '7', decks: ['Spanish'] },
      notices: expect.arrayContaining([
        { line: 8, reason: expect.stringContaining('line 2 has the same front') },
      ]),
    });
    expect(await sides()).toEqual(
      expect.arrayContaining([
        ['uno', 'one'],
        ['a < b & c', 'two\n  lines'],
        ['[...] is in Peru', 'Lima'],
        ['Lima is in [...]', 'Peru'],
        ['uno', 'ace'],
        ['tres', 'three'],
      ]),
    );
    expect((await t.call('notesInfo', { query: 'tres' })).notes[0].fields.Front.value).toBe('<b>tres</b>');
    expect((await t.call('findNotes', { query: 'tag:a' })).noteIds).toHaveLength(1);

    expect(await t.call('import_notes', { path })).toMatchObject({ created: 0, skipped: 9 });
    await t.call('undo_change', { change_id: result.changeId });
    expect(await all()).toEqual([]);
  });

  it('refuses a nonsense guess, and is steered as one for Anki is', async () => {
    const path = fileWith(
      'Saved.txt',
      Buffer.from('Nr###Szó###Angol\n1###n\xf5###woman\n2###ház###house', 'latin1'),
    );
    const request = { path, encoding: 'windows-1250', separator: '###', header: true };
    expect(await t.fail('import_notes', { path })).toContain('give its encoding');
    expect(await t.fail('import_notes', request)).toContain('Give columns');
    expect(await t.call('import_notes', { ...request, columns: { Front: 'Szó', Back: '3' } })).toMatchObject({
      read: { header: ['Nr', 'Szó', 'Angol'] },
      first_notes: [{ line: 2, fields: { Front: 'nő', Back: 'woman' } }, { line: 3 }],
    });
    expect(await sides()).toEqual([
      ['nő', 'woman'],
      ['ház', 'house'],
    ]);
  });

  it('gives each sheet a deck', async () => {
    const path = await workbookWith({ Food: [['pan', 'bread']], Pets: [['pez', 'fish']] });
    await t.call('import_notes', { path, sheet: 'all', deck_name: 'Book' });
    expect((await all()).map(({ deck, front }) => `${deck} ${front}`)).toEqual([
      'Book::Food pan',
      'Book::Pets pez',
    ]);
  });

  it('may be two-way, and refuses a note type that is not there', async () => {
    const request = { text: 'Q: uno\nA: one', deck_name: 'Both' };
    expect(await t.fail('import_notes', { ...request, model_name: 'Mine' })).toContain('"Mine"');
    await t.call('import_notes', { ...request, model_name: 'Basic (and reversed card)' });
    expect(await all()).toMatchObject([
      { front: 'uno', back: 'one', deck: 'Both' },
      { front: 'one', back: 'uno', deck: 'Both' },
    ]);
  });

  it('that is long is studied in order', async () => {
    const text = Array.from({ length: 60 }, (_, n) => `word ${n}\tmeaning ${n}`).join('\n');
    await t.call('import_notes', { text });
    const { cards } = await t.call('due_cards', { limit: 3 });
    expect(cards.map((card: any) => card.front)).toEqual(['word 0', 'word 1', 'word 2']);
  });

  it.each(['csv', 'markdown'])('that the store exported as %s comes back the same', async (format) => {
    const cards = [
      { front: '=1+1', back: 'if a < b:\n    *x* = "y" &amp; <br>' },
      { front: 'Q: #1', back: '\\(x^2\\) costs $5 or $6' },
    ];
    const { card_ids } = await t.call('add_cards', { cards });
    const { path } = await t.call('export_notes', { query: '', format });
    await t.rows.delete(...card_ids);
    await t.call('import_notes', { path });
    expect(await all()).toMatchObject(cards.map((card) => ({ ...card, deck: 'default' })));
  });
});

describe('a package', () => {
  it('comes with its look, pictures and sound, and goes out again as from Anki', async () => {
    const inAnki = async (path: string) => {
      const anki = await startAnki({ target: 'engine' });
      await anki.call('importPackage', { path });
      return collectionState(anki).finally(anki.stop);
    };
    const result = await t.call('import_notes', { path: SAMPLE });
    expect(result).toMatchObject({ cards: 12, failed: 0 });
    const [{ cardId }] = (await t.call('get_cards', { query: '*.png* -note:*occlusion*', card_state: 'new' }))
      .cards;
    const shown = await t.raw('present_card', { card_id: cardId, show_answer: true });
    expect(shown.content.map(({ type }) => type)).toContain('image');

    const { path } = await t.call('export_notes', { query: 'deck:Sample', format: 'apkg' });
    const [theirs, ours] = await Promise.all([inAnki(SAMPLE), inAnki(path)]);
    expect(ours).toEqual(theirs);
  });

  it.each([true, false])('from Anki keeps due dates, reviews and suspension (legacy: %s)', async (legacy) => {
    const { anki } = maker;
    const deck = `Studied ${legacy}`;
    const [review, lent, learning, suspended] = [
      await seedNote(anki, { deck, fields: { Front: `review ${legacy}`, Back: 'a' } }),
      await seedNote(anki, { deck, model: 'Cloze', fields: { Text: `A {{c1::${legacy}}} card` } }),
      await seedNote(anki, { deck }),
      await seedNote(anki, { deck }),
    ].map(({ card }) => card);
    await anki.call('answerCards', {
      answers: [
        { cardId: review, ease: 4 },
        { cardId: learning, ease: 3 },
      ],
    });
    await makeDue(anki, [review!], 9);
    await makeDue(anki, [lent!], -3);
    const path = join(tempFolder(), 'studied.apkg');
    const { learningDue, dayStart, today } = await anki.python(`
from anki.cards import FSRSMemoryState
from anki.collection import CardIdsLimit, ExportAnkiPackageOptions
card = col.get_card(${review})
card.memory_state = FSRSMemoryState(stability=12.5, difficulty=4.25)
col.update_card(card)
col.sched.suspend_cards([${suspended}])
filtered = col.sched.get_or_create_filtered_deck(0)
filtered.name = "Lending ${legacy}"
del filtered.config.search_terms[1:]
filtered.config.search_terms[0].search = "cid:${lent}"
col.sched.add_or_update_filtered_deck(filtered)
options = ExportAnkiPackageOptions(with_scheduling=True, legacy=${legacy ? 'True' : 'False'})
col.export_anki_package(out_path=${JSON.stringify(path)}, options=options, limit=CardIdsLimit([${[review, lent, learning, suspended]}]))
result = dict(learningDue=col.get_card(${learning}).due, dayStart=col.sched.day_cutoff - 86400, today=col.sched.today)`);

    const result = await t.call('import_notes', { path });
    expect(result).toMatchObject({ created: 4, failed: 0, decks: [deck] });

    const cards = await t.rows.get([review!, lent!, learning!, suspended!]);
    const daysAhead = cards
      .slice(0, 2)
      .map(({ due }) => dayOf(Date.parse(due), 0) - dayOf(dayStart * 1000, 0));
    expect([today, ...daysAhead]).toEqual([400, 9, -3]);
    expect(scheduleIn(cards[0]!)).toMatchObject({ state: 2, stability: 12.5, difficulty: 4.25 });
    expect(Date.parse(cards[2]!.due) / 1000).toBe(learningDue);
    expect(cards).toMatchObject([
      { front: `review ${legacy}`, back: 'a', log: [{ ease: 4 }] },
      { front: 'A [...] card', suspended: 0 },
      { log: [{ ease: 3 }] },
      { suspended: 1 },
    ]);
  });

  it('that the store exported restores it, and overwrites no later edit', async () => {
    const before = await studiedInStore(t.store, 'if a < b:\n    {{c1::x}} *y*', 10);
    const { path } = await t.call('export_notes', { query: '', format: 'apkg' });
    await t.rows.delete(before.card_id);

    await t.call('import_notes', { path });
    const after = await t.rows.one(before.card_id);
    expect(after).toMatchObject({ front: before.front, back: before.back, deck: 'default', reps: 4 });
    expect(scheduleIn(after).stability).toBe(scheduleIn(before).stability);
    expect(Math.abs(Date.parse(after.due) - Date.parse(before.due))).toBeLessThan(25 * 3_600_000);
    expect(after.log).toEqual(before.log);

    await t.call('edit_card', { card_id: before.card_id, back: 'mended' });
    expect(await t.call('import_notes', { path })).toMatchObject({
      ...{ created: 0, skipped: 1, notices: [{ line: 1, reason: expect.stringContaining('was kept') }] },
    });
    expect(await sides()).toEqual([[before.front, 'mended']]);
  });

  it('that is long arrives in one call', async () => {
    const text = Array.from({ length: 5001 }, (_, n) => `word ${n}\tmeaning`).join('\n');
    const { changeId } = await t.call('import_notes', { text });
    const { path } = await t.call('export_notes', { query: '', format: 'apkg' });
    await t.call('undo_change', { change_id: changeId });

    expect(await t.call('import_notes', { path })).toMatchObject({ created: 5001, skipped: 0 });
    expect(await t.rows.count()).toBe(5001);
  });

  it('that is cut short is refused, and nothing is added', async () => {
    const path = fileWith('half.apkg', readFileSync(SAMPLE).subarray(0, 5000));
    expect(await t.fail('import_notes', { path })).toContain('damaged');
    expect(await all()).toEqual([]);
  });
});
