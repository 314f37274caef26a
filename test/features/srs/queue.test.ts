import { daysLater } from '../../../src/collection/store/schedule';
import { newSqlite, onBothDatabases, query, serve } from '../../support/store';

const ALONE = { TOOLSETS: 'store' };
const words = (...fronts: string[]) => fronts.map((front) => ({ front, back: front.toUpperCase() }));

/** Runs `work` when the clock shows that time. */
async function at<T>(now: Date, work: () => Promise<T>): Promise<T> {
  const onlyDate = {
    doNotFake: [
      'nextTick',
      'queueMicrotask',
      'hrtime',
      'performance',
      'setImmediate',
      'clearImmediate',
      'setInterval',
      'clearInterval',
      'setTimeout',
      'clearTimeout',
    ],
  } as const;
  jest.useFakeTimers({ now, advanceTimers: true, doNotFake: [...onlyDate.doNotFake] });
  return work().finally(() => jest.useRealTimers());
}
const inDays = (days: number, hour: number) => new Date(daysLater(new Date(), days).setHours(hour, 0, 0, 0));

onBothDatabases('the queue', (newPlace) => {
  test('of a long import has the reviews first, and then 20 new cards a day', async () => {
    const { call } = await serve(await newPlace(), ALONE);
    const text = Array.from({ length: 718 }, (_, n) => `word ${n}\tmeaning ${n}`).join('\n');
    await call('import_notes', { text, deck_name: 'Words' });
    const { cards } = await call('list_cards', { offset: 718 - 52, limit: 52 });
    for (const { card_id } of cards)
      for (const rating of [3, 3]) await call('grade_card', { card_id, rating });
    expect(await call('due_cards')).toMatchObject({
      cards: [],
      message: expect.stringContaining('666 new cards'),
    });

    await at(inDays(2, 9), async () => {
      const due = (await call('due_cards', { limit: 500 })).cards.map(({ front }) => Number(front.slice(5)));
      expect(due.slice(0, 52).every((n) => n < 52)).toBe(true);
      expect(due.slice(52)).toEqual(Array.from({ length: 20 }, (_, n) => 52 + n));
      expect((await call('next_card')).remaining).toEqual({ new: 20, learning: 0, review: 52 });
      await call('set_deck_options', { deck_name: 'Words', new_per_day: 10 });
      expect((await call('stats')).due_now).toBe(62);
    });
  });

  test('has a review for the whole of its day', async () => {
    const { call, add, fronts } = await serve(await newPlace(), ALONE);
    const card_id = await add('evening');
    await at(inDays(1, 18), async () => {
      for (const rating of [1, 3, 3]) await call('grade_card', { card_id, rating });
    });
    expect(await at(inDays(1, 23), () => fronts('due_cards'))).toEqual([]);
    expect(await at(inDays(2, 9), () => fronts('due_cards'))).toEqual(['evening']);
  });

  test("keeps a note's two cards apart, and asks as many as it counts", async () => {
    const { call, fronts } = await serve(await newPlace(), ALONE);
    await call('add_card', { front: 'a', back: 'A', reversed: true });
    expect([(await call('stats')).due_now, await fronts('due_cards')]).toEqual([2, ['a', 'A']]);

    await call('add_cards', { cards: words('b', 'c'), reversed: true });
    const order = ['a', 'b', 'c', 'A', 'B', 'C'];
    expect(await fronts('due_cards')).toEqual(order);
    for (const [offset, front] of order.entries())
      expect(await fronts('due_cards', { offset, limit: 1 })).toEqual([front]);
    expect(await fronts('get_due_cards', { include_new: true })).toEqual(order);
  });

  test('brings a forgotten card back when its step is over, not after the whole list', async () => {
    const place = await newPlace();
    const { call } = await serve(place, ALONE);
    const next = async (skip?: number[]) => (await call('next_card', { skip })).card?.front;
    const { card_ids } = await call('add_cards', { cards: words('a', 'b', 'c') });
    await call('grade_card', { card_id: card_ids[0], rating: 'again' });
    expect(await next()).toBe('b');

    await query(place, `update cards set due = '2021-01-01T00:00:00+00:00' where front = 'a'`);
    expect([await next(), await next([card_ids[0]])]).toEqual(['a', 'b']);
  });

  test('offers SRS_NEW_PER_DAY new cards a day, and every review', async () => {
    const { call, fronts } = await serve(await newPlace(), { ...ALONE, SRS_NEW_PER_DAY: '2' });
    const { card_ids } = await call('add_cards', { cards: words('a', 'b', 'c', 'd', 'e') });
    expect(await call('due_cards')).toMatchObject({
      cards: [{ front: 'a' }, { front: 'b' }],
      message: expect.stringContaining('3 new cards'),
    });
    expect(await fronts('due_cards', { q: 'e' })).toEqual(['e']);
    const stats = await call('stats');
    expect(stats).toMatchObject({ total: 5, due_now: 2, new_waiting: 3 });
    expect(stats.forecast.map((day) => day.due)).toEqual([2, 2, 1, 0, 0, 0, 0]);
    expect((await call('next_card', { skip: card_ids.slice(0, 2) })).card).toBeNull();

    await call('grade_card', { card_id: card_ids[0], rating: 'easy' });
    const second = await call('grade_card', { card_id: card_ids[1], rating: 'easy' });
    expect([await fronts('due_cards'), (await call('next_card')).card]).toEqual([[], null]);
    await call('undo_change', { change_id: second.changeId });
    expect(await fronts('due_cards')).toEqual(['b']);

    await call('setDueDate', { cards: [card_ids[0]], days: '0' });
    expect(await fronts('due_cards')).toEqual(['a', 'b']);
    expect(await at(inDays(1, 9), () => fronts('due_cards'))).toEqual(['a', 'b', 'c']);
  });
});

describe('when Anki cannot be reached', () => {
  test("an Anki tool's error points to the store, once that has cards", async () => {
    const { add, fail } = await serve(await newSqlite());
    expect(await fail('next_card')).not.toContain('store');
    await add('one');
    await add('two');
    for (const [tool, args] of [['next_card'], ['listDecks'], ['createDeck', { deckName: 'A' }]] as const)
      expect(await fail(tool, args)).toMatch(
        /^Anki cannot be reached.*store has 2 cards.*with source "store"/,
      );
    expect(await fail('export_notes', { query: '', format: 'csv' })).toContain(
      'call export_notes with source "store"',
    );
    expect(await fail('optimize_fsrs')).toContain('call optimize_fsrs with source "store"');
    expect(await fail('createDeck', { deckName: ' ' })).not.toContain('store');
  });

  test('it does not when the store is turned off', async () => {
    const place = await newSqlite();
    await (await serve(place)).add('one');
    expect(await (await serve(place, { TOOLSETS: 'anki' })).fail('next_card')).not.toContain('store');
  });
});
