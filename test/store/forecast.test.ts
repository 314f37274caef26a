import { startTestServer, type TestServer } from '../support/server';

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
  for (const card_id of ids.slice(0, 4)) await t.call('grade_card', { card_id, rating: 'easy' });
  await t.call('suspend_card', { card_id: ids[4] });

  const result = await t.call('forecast_workload', { days: 3 });
  expect(result).toMatchObject({ cards: 44, due_now: 0, recall_now: 1, unseen_at_end: 40 - 6 - 10 - 10 });
  expect(result.message).toMatch(/With 4 answers there is too little history/);
  const verbs = await t.call('forecast_workload', { query: 'VERB', days: 14 });
  const { forecast } = await t.call('stats');
  expect(verbs.cards).toBe(4);
  expect(verbs.periods.slice(1, 6).map(({ from, reviews }) => ({ date: from, due: reviews }))).toEqual(
    forecast.slice(1, 6),
  );
  expect(verbs.reviews_per_day).toBeGreaterThan(0);
  expect(await t.fail('forecast_workload', { source: 'anki' })).toMatch(/turned off/);
});

it("gives the daily cost in a large import's dry run", async () => {
  const text = Array.from({ length: 400 }, (_, n) => `word ${n},meaning ${n}`).join('\n');
  const { daily_cost } = await t.call('import_notes', { text, dry_run: true });
  expect(daily_cost).toMatchObject({ cards: 400, new_per_day: 10, days_to_learn: 40 });
});
