import { FSRSAlgorithm } from 'ts-fsrs';
import { overStdio } from '../../support/process';
import { forgetfulLearner } from '../../support/store-history';
import { afterTest, newSqlite, onBothDatabases, query, serve, variablesFor } from '../../support/store';

const STORE = { source: 'store' };
const weightsOf = (store) => store.read((session) => session.weights);

onBothDatabases('optimize_fsrs for the store', (newPlace) => {
  test('keeps a better fit, schedules by it from then on, and is undone', async () => {
    const place = await newPlace();
    const { call, store, rows, add } = await serve(place);
    await rows.put(...forgetfulLearner(80));
    const card_id = await add('new');
    const daysAfterEasy = async (server = { call }) => {
      const { next_due } = await server.call('grade_card', { card_id, rating: 'easy', dry_run: true });
      return Math.round((Date.parse(next_due) - Date.now()) / 86_400_000);
    };
    const [usual, cards] = [await daysAfterEasy(), await query(place, 'select * from cards order by 1')];

    const looked = await call('optimize_fsrs', STORE);
    expect(looked).toMatchObject({ presets: [{ status: 'can_improve', reviews: 320, decks: ['Default'] }] });
    expect([looked.changeId, await weightsOf(store)]).toEqual([undefined, []]);

    const { presets, changeId } = await call('optimize_fsrs', { ...STORE, apply: true });
    const [{ status, before, after, params }] = presets;
    expect([status, await weightsOf(store)]).toEqual(['saved', params]);
    expect(after.logLoss).toBeLessThan(before.logLoss * 0.9);
    expect(after.rmse).toBeLessThan(before.rmse);
    expect(await query(place, 'select * from cards order by 1')).toEqual(cards);
    expect(await daysAfterEasy(await serve(place))).toBeLessThan(usual);
    const other = await add('other');
    await call('grade_card', { card_id: other, rating: 3 });
    const graded = await rows.one(other);
    expect(JSON.parse(graded.fsrs).stability).toBe(new FSRSAlgorithm({ w: params }).init_stability(3));

    const again = await call('optimize_fsrs', { ...STORE, apply: true });
    expect([again.presets[0].status, again.changeId]).toEqual(['already_optimal', undefined]);

    await call('undo_change', { change_id: changeId });
    expect([await weightsOf(store), await daysAfterEasy()]).toEqual([[], usual]);
  });
});

test('too little history gets a plain answer, and logs with holes do not count', async () => {
  const place = await newSqlite();
  const { call, fail, rows } = await serve(place, { TOOLSETS: 'store' });
  await rows.put(...forgetfulLearner(30));
  await query(place, 'update cards set reps = reps + 1 where card_id <= 10');
  expect(await call('optimize_fsrs', { apply: true })).toMatchObject({
    presets: [{ status: 'too_few_reviews', reviews: 80 }],
    message: expect.stringContaining('fitting needs at least 100'),
  });
  // The optimiser declines these, which does not make the defaults the best fit.
  await rows.put(...forgetfulLearner(30));
  expect(await call('optimize_fsrs', { apply: true })).toMatchObject({
    presets: [{ status: 'too_few_reviews', reviews: 120 }],
    message: expect.stringContaining('from more cards'),
  });
  expect(await fail('optimize_fsrs', { deck_name: 'Nowhere' })).toContain('Nowhere');
});

test('inside Electron it starts no process, and prints nothing among the messages', async () => {
  const place = await newSqlite();
  await (await serve(place)).rows.put(...forgetfulLearner(50));
  // There, the program that runs is the app and cannot run a script.
  const electron = `process.versions.electron='30.0.0';process.execPath='/no/such/app'`;
  const NODE_OPTIONS = `--import=data:text/javascript,${electron.replaceAll("'", '%27')}`;
  const server = await overStdio({ env: { ...variablesFor(place), NODE_OPTIONS } });
  afterTest(server.stop);
  const noise: unknown[] = [];
  server.client.onerror = (error) => noise.push(error);
  expect([(await server.call('optimize_fsrs', STORE)).presets[0].status, noise]).toEqual(['can_improve', []]);
});
