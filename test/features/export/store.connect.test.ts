import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scheduleIn } from '../../../src/collection/store';
import { cardOf } from '../../support/seed';
import { startTestServer, useAnki } from '../../support/server';
import { buildCard, studiedInStore } from '../../support/store-history';
import { storedNotes } from '../../support/transfer';

const t = useAnki();
const find = (query: string) => t.anki.call<number[]>('findCards', { query });
const exported = (query: string, format = 'apkg') =>
  t.call('export_notes', { source: 'store', query, format });

/** As File > Import does. */
const openInAnki = (path: string) =>
  t.anki.python(`
from anki.collection import ImportAnkiPackageOptions, ImportAnkiPackageRequest
options = ImportAnkiPackageOptions(with_scheduling=True)
col.import_anki_package(ImportAnkiPackageRequest(package_path=${JSON.stringify(path)}, options=options))`);

test('an empty store, or a search with no match, is an error and leaves no file', async () => {
  const request = { source: 'store', format: 'csv' };
  expect(await t.fail('export_notes', { ...request, query: '' })).toContain('no cards');
  await t.call('add_card', { front: 'lonely', back: 'b' });
  expect(await t.fail('export_notes', { ...request, query: 'absent' })).toContain('"absent"');
  expect(await t.fail('export_notes', { ...request, query: 'deck:defualt' })).toContain('"Default"');
  expect(readdirSync(join(t.settings.home, 'exports'))).toEqual([]);
});

test('Anki opens an apkg with the text, due dates, memory and reviews', async () => {
  const ahead = await studiedInStore(t.store, 'trip a<b\n{{c1::x}}', 10);
  const overdue = await studiedInStore(t.store, 'trip overdue', -5);
  const ids = [];
  for (const front of ['trip new', 'trip learning', 'trip suspended'])
    ids.push((await t.call('add_card', { front, back: 'b' })).card_id);
  const [fresh, learning, suspended] = ids;
  const { next_due } = await t.call('grade_card', { card_id: learning, rating: 'good' });
  await t.call('suspend_card', { card_id: suspended });

  const { path, count, message } = await exported('trip');
  expect([count, message]).toEqual([5, expect.stringContaining('learning progress')]);
  await openInAnki(path);

  expect(await find('prop:due=10')).toEqual([ahead.card_id]);
  expect(await find('prop:due=-5')).toEqual([overdue.card_id]);
  expect(await find('is:new -is:suspended')).toEqual([fresh]);
  expect(await find('is:suspended')).toEqual([suspended]);
  expect(await cardOf(t.anki, learning)).toMatchObject({
    queue: 1,
    due: Math.floor(Date.parse(next_due) / 1000),
  });
  expect(await cardOf(t.anki, ahead.card_id)).toMatchObject({ reps: 4, lapses: 1, deckName: 'Default' });
  expect((await t.call('present_card', { card_id: ahead.card_id })).card.front).toBe(ahead.front);

  const { stability, difficulty } = scheduleIn(ahead);
  const memory = `memory = col.get_card(${ahead.card_id}).memory_state\nresult = [memory.stability, memory.difficulty]`;
  expect(await t.anki.python(memory)).toEqual([
    expect.closeTo(stability!, 2),
    expect.closeTo(difficulty!, 2),
  ]);
  const log = (await t.anki.call('getReviewsOfCards', { cards: [ahead.card_id] }))[ahead.card_id];
  expect(log.map((row: any) => [row.id, row.ease])).toEqual(ahead.log.map(({ id, ease }) => [id, ease]));
  expect(await t.anki.python('result = col.fix_integrity()[1]')).toBe(true);

  await openInAnki((await exported('trip')).path);
  expect(await storedNotes(t.anki, 'trip')).toHaveLength(5);
});

test('reviews of one millisecond all arrive', async () => {
  const now = new Date();
  const review = { reviewed_at: 1_600_000_000_000, rating: 3, phase: 'new', interval_seconds: 600 } as const;
  const reviews = [{ ...review, difficulty: 5 }];
  const draft = { back: 'b', deck: 'Odd::Ones', reviews };
  await t.rows.put(buildCard({ ...draft, card_id: 11, front: 'counted', reps: 7 }, now));
  await t.rows.put({ ...buildCard({ ...draft, card_id: 12, front: 'damaged' }, now), fsrs: '{' });

  const { path } = await exported('"deck:Odd::Ones"');
  await openInAnki(path);
  expect(await find('deck:Odd::Ones')).toEqual([11, 12]);
  expect(
    await t.anki.python('result = col.db.list("select cid from revlog where cid < 99 order by id")'),
  ).toEqual([11, 12]);
});

test.each(['csv', 'markdown'])('%s has the text, and says that it lacks the schedule', async (format) => {
  await studiedInStore(t.store, `=${format} <b> & more`, 3);
  const { path, message } = await exported(`=${format}`, format);
  expect(message).toContain('export as apkg');
  await t.call('import_notes', { text: readFileSync(path, 'utf8'), deck_name: format });
  expect(await storedNotes(t.anki, `deck:${format}`)).toMatchObject([
    { fields: [`=${format} &lt;b&gt; &amp; more`, 'back'] },
  ]);
});

test('the toolsets choose the default source, and keep the other out of reach', async () => {
  const [alone, without] = [
    await startTestServer({ TOOLSETS: 'store' }),
    await startTestServer({ ...t.anki.env, TOOLSETS: 'anki' }),
  ];
  const request = { query: '', format: 'csv' };
  try {
    await alone.call('add_card', { front: 'uno', back: 'one' });
    expect(readFileSync((await alone.call('export_notes', request)).path, 'utf8')).toContain('"uno","one"');
    expect(await alone.fail('export_notes', { ...request, source: 'anki' })).toContain('--toolsets');
    expect(await without.fail('export_notes', { ...request, source: 'store' })).toContain('--toolsets');
  } finally {
    await Promise.all([alone.stop(), without.stop()]);
  }
});
