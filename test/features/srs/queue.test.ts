import { StoreSource } from '../../../src/features/views/store-source';
import { newSqlite, onBothDatabases, query, serve } from '../../support/store';

const DAY = 86_400_000;
const words = (...fronts: string[]) => fronts.map((front) => ({ front, back: front.toUpperCase() }));

onBothDatabases('the queue', (newPlace) => {
  test('never offers two cards of one entry in a row', async () => {
    const place = await newPlace();
    const { call, fronts, app } = await serve(place);
    const view = app.get(StoreSource);
    const grade = async (rating: string) =>
      call('grade_card', { card_id: (await call('due_cards')).cards[0].card_id, rating });

    await call('add_card', { front: 'a', back: 'A', reversed: true });
    expect(await call('due_cards')).toMatchObject({
      cards: [{ front: 'a' }],
      message: expect.stringContaining('Held back for now: 1 card'),
    });
    await grade('easy');
    expect(await fronts('due_cards')).toEqual([]);
    expect(await view.upcoming({ source: 'store' })).toEqual({ card: undefined, due: 0 });
    expect(await view.nextDue({ source: 'store' })).toBe('in 10 minutes');

    await call('add_cards', { cards: words('b', 'c'), reversed: true });
    const order = ['b', 'A', 'c', 'B', 'C'];
    expect(await fronts('due_cards')).toEqual(order);
    for (const [offset, front] of order.entries())
      expect(await fronts('due_cards', { offset, limit: 1 })).toEqual([front]);

    // Siblings that have come to be due side by side.
    await query(place, `update cards set due = '2020' where front in ('c', 'C')`);
    expect(await fronts('due_cards')).toEqual(['c', 'A', 'C', 'b']);
    await query(place, 'update ankimcp_reviews set reviewed_at = reviewed_at - 600001');
    expect(await fronts('due_cards', { q: 'a' })).toEqual(['A']);
  });

  test('the view brings a forgotten card back when its step is over, not after the whole list', async () => {
    const place = await newPlace();
    const { call, app } = await serve(place);
    const next = async (skip?: number[]) =>
      (await app.get(StoreSource).upcoming({ source: 'store' }, skip)).card?.front;
    const { card_ids } = await call('add_cards', { cards: words('a', 'b', 'c') });
    await query(place, `update cards set due = '2020'`);
    await call('grade_card', { card_id: card_ids[0], rating: 'again' });
    expect(await next()).toBe('b');

    await query(place, `update cards set due = '2021' where front = 'a'`);
    expect([await next(), await next([card_ids[0]])]).toEqual(['a', 'b']);
    await query(place, `update ankimcp_reviews set reviewed_at = reviewed_at - ${DAY}`);
    expect(await next()).toBe('b');
  });

  test('offers SRS_NEW_PER_DAY new cards a day, and every review', async () => {
    const place = await newPlace();
    const { call, fronts, app } = await serve(place, { SRS_NEW_PER_DAY: '2' });
    const view = app.get(StoreSource);
    const { card_ids } = await call('add_cards', { cards: words('a', 'b', 'c', 'd', 'e') });
    expect(await call('due_cards')).toMatchObject({
      cards: [{ front: 'a' }, { front: 'b' }],
      message: expect.stringContaining('(SRS_NEW_PER_DAY): 3 new cards'),
    });
    expect(await fronts('due_cards', { q: 'e' })).toEqual(['e']);
    const stats = await call('stats');
    expect(stats).toMatchObject({ total: 5, due_now: 2, new_waiting: 3 });
    expect(stats.forecast.map((day) => day.due)).toEqual([2, 2, 1, 0, 0, 0, 0]);
    expect((await view.upcoming({ source: 'store' }, card_ids.slice(0, 2))).card).toBeUndefined();

    await call('grade_card', { card_id: card_ids[0], rating: 'easy' });
    const second = await call('grade_card', { card_id: card_ids[1], rating: 'easy' });
    expect(await fronts('due_cards')).toEqual([]);
    expect(await view.upcoming({ source: 'store' })).toEqual({ card: undefined, due: 0 });
    expect(await view.nextDue({ source: 'store' })).toMatch(/minute|hours|tomorrow/);
    await call('undo_change', { change_id: second.changeId });
    expect(await fronts('due_cards')).toEqual(['b']);

    await query(place, `update cards set due = '2020' where front = 'a'`);
    expect(await fronts('due_cards')).toEqual(['a', 'b']);
    await query(place, `update ankimcp_reviews set reviewed_at = reviewed_at - ${DAY + 3_600_000}`);
    expect(await fronts('due_cards')).toEqual(['a', 'b', 'c']);
  });
});

describe('when Anki cannot be reached', () => {
  test("an Anki tool's error points to the store, once that has cards", async () => {
    const { add, fail } = await serve(await newSqlite());
    expect(await fail('next_card')).not.toContain('store');
    await add('one');
    await add('two');
    for (const [tool, args] of [['next_card'], ['listDecks'], ['createDeck', { deckName: 'A' }]] as const)
      expect(await fail(tool, args)).toMatch(/^Anki cannot be reached.*store has 2 cards.*due_cards/);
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
