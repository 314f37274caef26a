import { dateOfDay, dayOf } from '../../../src/collection';
import { startTestServer, type TestServer } from '../../support/server';

let t: TestServer;
beforeAll(async () => {
  t = await startTestServer({ TOOLSETS: 'store', SRS_NEW_PER_DAY: '10' });
});
afterAll(() => t.stop());

it('forecasts the store, by its daily limit and what was studied today', async () => {
  expect((await t.call('forecast_workload')).message).toBe('There are no cards to study yet.');
  const cards = Array.from({ length: 45 }, (_, n) => ({
    front: `${n < 5 ? 'verb' : 'noun'} ${n}`,
    back: 'b',
  }));
  const { card_ids: ids } = await t.call('add_cards', { cards });
  const dues: string[] = [];
  for (const card_id of ids.slice(0, 4))
    dues.push((await t.call('grade_card', { card_id, rating: 'easy' })).next_due);
  await t.call('suspend_card', { card_id: ids[4] });

  const result = await t.call('forecast_workload', { days: 3 });
  expect(result).toMatchObject({ cards: 44, due_now: 0, recall_now: 1, unseen_at_end: 40 - 6 - 10 - 10 });
  expect(result.message).toMatch(/With 4 answers there is too little history/);
  const verbs = await t.call('forecast_workload', { query: 'VERB', days: 14 });
  expect(verbs.cards).toBe(4);
  const first = dues.map((due) => dateOfDay(dayOf(Date.parse(due), 0))).sort()[0];
  expect(verbs.periods.find(({ reviews }) => reviews > 0).from).toBe(first);
  expect(await t.fail('forecast_workload', { source: 'anki' })).toMatch(/turned off/);
});

it('gives the daily cost in the dry run of a large import or add', async () => {
  const text = Array.from({ length: 400 }, (_, n) => `word ${n},meaning ${n}`).join('\n');
  const { daily_cost } = await t.call('import_notes', { text, dry_run: true });
  expect(daily_cost).toMatchObject({ cards: 400, new_per_day: 10, days_to_learn: 40 });
  const cards = Array.from({ length: 30 }, (_, n) => ({ front: `term ${n}`, back: `sense ${n}` }));
  const twoWay = await t.call('add_cards', { cards, reversed: true, dry_run: true });
  expect(twoWay.daily_cost).toMatchObject({ cards: 60, days_to_learn: 6 });
  expect((await t.call('add_cards', { cards, reversed: true })).daily_cost).toBeUndefined();
});
