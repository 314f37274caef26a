import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Importer } from '../../../src/features/import';
import { CardStore, scheduleOf } from '../../../src/features/srs';
import { Pace, Writer } from '../../../src/toolkit';
import { newCollection } from '../../support/collection';
import { root, tempFolder } from '../../support/folders';
import { seedNote } from '../../support/seed';
import { startTestServer, type TestServer, useAnki } from '../../support/server';
import { makeDue } from '../../support/study';
import { fileWith, studiedInStore, workbookWith } from '../../support/transfer';

const SAMPLE = join(root, 'docs', 'sample-deck.apkg');

// The server under test has no Anki. `maker` only makes packages for it.
// Due days count from a collection's first day, which must not be today.
const maker = useAnki({ collection: newCollection('col.crt -= 400 * 86400') });
let t: TestServer;
beforeAll(async () => (t = await startTestServer({ TOOLSETS: 'store' })));
afterAll(() => t.stop());

const lostByOne = (what: RegExp) => ({ what: expect.stringMatching(what), cards: 1 });
const store = () => t.app.get(CardStore);
const all = async () => (await store().find({}, { limit: 10_000 })).reverse();
const sides = async () => (await all()).map(({ front, back }) => [front, back]);
afterEach(async () => store().delete(...(await all()).map(({ card_id }) => card_id)));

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
    expect(dry).toMatchObject({ created: 7, examples: [{ front: 'uno', back: 'one' }, {}, {}] });
    expect(await all()).toEqual([]);

    const result = await t.call('import_notes', { path });
    expect(result).toMatchObject({
      ...{ created: 7, skipped: 1, failed: 2, skippedLines: '7', decks: ['Spanish'] },
      problems: [
        { line: 5, reason: expect.stringContaining('blank') },
        { line: 10, reason: expect.stringContaining('--collection') },
      ],
      notices: [{ line: 8, reason: expect.stringContaining('line 2 has the same front') }],
      notCarried: [/^Tags/, /^Formatting/, /^Pictures and sound/].map(lostByOne),
    });
    expect(result.advice).toBeUndefined();
    expect(await sides()).toEqual([
      ['uno', 'one'],
      ['a < b & c', 'two\n  lines'],
      ['[...] is in Peru', 'Lima'],
      ['Lima is in [...]', 'Peru'],
      ['uno', 'ace'],
      ['tres', 'three'],
      ['gato', 'cat'],
    ]);

    expect(await t.call('import_notes', { path })).toMatchObject({ created: 0, skipped: 8 });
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

  it('may be two-way, and refuses a note type that only Anki has', async () => {
    const request = { text: 'Q: uno\nA: one', deck_name: 'Both' };
    expect(await t.fail('import_notes', { ...request, model_name: 'Mine' })).toContain('needs Anki');
    await t.call('import_notes', { ...request, model_name: 'Basic (and reversed card)' });
    expect(await all()).toMatchObject([
      { front: 'uno', back: 'one', deck: 'Both' },
      { front: 'one', back: 'uno', deck: 'Both' },
    ]);
  });

  it('that is long is studied in order, and names SRS_NEW_PER_DAY unless it is set', async () => {
    const text = Array.from({ length: 60 }, (_, n) => `word ${n}\tmeaning ${n}`).join('\n');
    expect((await t.call('import_notes', { text })).advice).toContain('SRS_NEW_PER_DAY');
    const { cards } = await t.call('due_cards', { limit: 3 });
    expect(cards.map((card: any) => card.front)).toEqual(['word 0', 'word 1', 'word 2']);

    const limited = await startTestServer({ SRS_NEW_PER_DAY: '5' });
    const result = await limited.call('import_notes', { text, source: 'store' }).finally(limited.stop);
    expect([result.created, result.advice]).toEqual([60, undefined]);
  });

  it.each(['csv', 'markdown'])('that the store exported as %s comes back the same', async (format) => {
    const cards = [
      { front: '=1+1', back: 'if a < b:\n    *x* = "y" &amp; <br>' },
      { front: 'Q: #1', back: '\\(x^2\\) costs $5 or $6' },
    ];
    const { card_ids } = await t.call('add_cards', { cards });
    const { path } = await t.call('export_notes', { query: '', format });
    await store().delete(...card_ids);
    await t.call('import_notes', { path });
    expect(await all()).toMatchObject(cards.map((card) => ({ ...card, deck: 'default' })));
  });
});

describe('a package', () => {
  it('gives its text cards, and says which need pictures or lose their sound', async () => {
    const result = await t.call('import_notes', { path: SAMPLE, deck_name: 'Mine' });
    expect(result).toMatchObject({
      created: 7,
      failed: 5,
      notCarried: expect.arrayContaining([lostByOne(/^Pictures/)]),
    });
    expect(result.problems[0]).toEqual({ line: 1, reason: expect.stringContaining('has a picture') });
    expect(await all()).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          front: 'Lima is the capital of [country].',
          deck: 'Mine::Sample::Geography',
        }),
        expect.objectContaining({ front: 'Spanish for *library*', back: 'biblioteca' }),
      ]),
    );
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
    expect(result.message).toContain('2 past reviews');
    const cards = await store().get([review!, lent!, learning!, suspended!]);
    const daysAhead = cards
      .slice(0, 2)
      .map(({ due }) => Math.round((Date.parse(due) / 1000 - dayStart) / 86_400));
    expect([today, ...daysAhead]).toEqual([400, 9, -3]);
    expect(scheduleOf(cards[0]!)).toMatchObject({ state: 2, stability: 12.5, difficulty: 4.25 });
    expect(Date.parse(cards[2]!.due) / 1000).toBe(learningDue);
    expect(cards).toMatchObject([
      { front: `review ${legacy}`, back: 'a', reviews: [{ rating: 4 }] },
      { front: 'A [...] card', suspended: 0 },
      { reviews: [{ rating: 3 }] },
      { suspended: 1 },
    ]);
  });

  it('that the store exported restores it, and overwrites no later edit', async () => {
    const before = await studiedInStore(store(), 'if a < b:\n    {{c1::x}} *y*', 10);
    const { path } = await t.call('export_notes', { query: '', format: 'apkg' });
    await store().delete(before.card_id);

    const { message, notCarried } = await t.call('import_notes', { path });
    expect([message, notCarried]).toEqual(['The cards bring 4 past reviews.', undefined]);
    const after = await store().require(before.card_id);
    expect(after).toMatchObject({ front: before.front, back: before.back, deck: 'default', reps: 4 });
    expect(scheduleOf(after).stability).toBe(scheduleOf(before).stability);
    expect(Math.abs(Date.parse(after.due) - Date.parse(before.due))).toBeLessThan(25 * 3_600_000);
    expect(after.reviews).toMatchObject(
      before.reviews.map(({ reviewed_at, rating, phase }) => ({ reviewed_at, rating, phase })),
    );

    await t.call('edit_card', { card_id: before.card_id, back: 'mended' });
    expect(await t.call('import_notes', { path })).toMatchObject({
      ...{ created: 0, skipped: 1, notices: [{ line: 1, reason: expect.stringContaining('was kept') }] },
      message: expect.stringContaining('keeps its own schedule'),
    });
    expect(await sides()).toEqual([[before.front, 'mended']]);
  });

  it('that runs out of time is finished by the same call', async () => {
    const text = Array.from({ length: 5001 }, (_, n) => `word ${n}\tmeaning`).join('\n');
    const { changeId } = await t.call('import_notes', { text });
    const { path } = await t.call('export_notes', { query: '', format: 'apkg' });
    await t.call('undo_change', { change_id: changeId });

    const pace = new Pace(() => undefined, new AbortController().signal, 0);
    const first = await t.app
      .get(Writer)
      .write({ name: 'import', effect: 'add', places: [CardStore], pace }, () =>
        t.app.get(Importer).plan({ source: 'store', path }, pace),
      );
    expect([first.remaining! > 0, first.created + first.remaining!]).toEqual([true, 5001]);
    expect(await t.call('import_notes', { path })).toMatchObject({ created: first.remaining, skipped: 0 });
    expect(await store().count({})).toBe(5001);
  });

  it('that is cut short is refused, and nothing is added', async () => {
    const path = fileWith('half.apkg', readFileSync(SAMPLE).subarray(0, 5000));
    expect(await t.fail('import_notes', { path })).toContain('damaged');
    expect(await all()).toEqual([]);
  });
});
