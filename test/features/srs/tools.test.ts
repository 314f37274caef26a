import { MAX_SIDE_LENGTH } from '../../../src/features/srs/entries';
import { onBothDatabases, query, serve } from '../../support/store';
import { buildCard } from '../../support/store-history';

const PYTHON_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{6})?\+00:00$/;

const changeId = expect.any(String);

onBothDatabases("the store's tools", (newPlace) => {
  test('add, due, grade', async () => {
    const place = await newPlace();
    const { call, raw } = await serve(place);
    const added = await call('add_card', { front: '  Spanish: cat ', back: 'gato\n' });
    const { card_id, due } = added;
    expect(added).toEqual({
      card_id: Date.parse(due),
      due: expect.stringMatching(PYTHON_TIME),
      stored_in: expect.stringMatching(/built-in store.*not Anki/),
      changeId,
    });

    const cards = [{ card_id, front: 'Spanish: cat', back: 'gato', deck: 'default', due }];
    const listing = await raw('due_cards');
    expect(listing.structuredContent).toEqual({ cards });
    expect(listing.content).toEqual([{ type: 'text', text: JSON.stringify(cards) }]);

    const graded = await call('grade_card', { card_id, rating: ' Good' });
    expect(graded).toEqual({
      changeId,
      card_id,
      rating: 'good',
      next_due: expect.stringMatching(PYTHON_TIME),
      reps: 1,
    });
    expect(await call('due_cards')).toEqual({ cards: [] });
    expect(await call('list_cards')).toEqual({
      cards: [{ ...cards[0], due: graded.next_due, reps: 1, suspended: 0 }],
    });

    const [row] = await query(place, 'select * from cards');
    expect(Object.keys(row).join()).toBe('card_id,front,back,deck,fsrs,due,reps,created,suspended');
    const state = JSON.parse(row.fsrs);
    expect(state).toEqual({
      card_id,
      state: 1,
      step: 1,
      stability: 2.3065,
      difficulty: expect.closeTo(2.118, 3),
      due: row.due,
      last_review: expect.stringMatching(PYTHON_TIME),
    });
    expect(Date.parse(row.due) - Date.parse(state.last_review)).toBe(600_000);
  });

  test('a rating is a word, a digit or a number, and each is logged', async () => {
    const { call, add, rows } = await serve(await newPlace());
    const card_id = await add('q');
    const echoed = [];
    for (const rating of ['EASY', 1, '2', 'good'])
      echoed.push((await call('grade_card', { card_id, rating })).rating);
    expect(echoed).toEqual(['easy', '1', '2', 'good']);
    const [card] = await rows.get([card_id]);
    expect(card!.log).toMatchObject([
      { ease: 4, type: 0, lastIvl: 0 },
      { ease: 1, type: 1, ivl: -600 },
      { ease: 2, type: 2, ivl: -900 },
      { ease: 3, type: 2 },
    ]);
  });

  test('SRS_RETENTION sets how soon a card returns', async () => {
    const place = await newPlace();
    const daysAt = async (SRS_RETENTION: string) => {
      const { call, add } = await serve(place, { SRS_RETENTION });
      const { next_due } = await call('grade_card', { card_id: await add('q'), rating: 'easy' });
      return Math.round((Date.parse(next_due) - Date.now()) / 86_400_000);
    };
    expect(await daysAt('0.97')).toBe(2);
    expect(await daysAt('0.8')).toBeGreaterThan(20);
  });

  test('an identical front is added and pointed out', async () => {
    const { call, add } = await serve(await newPlace());
    const first = await add('Capital of Peru');
    const second = await call('add_card', { front: 'Capital of Peru ', back: 'Lima' });
    expect(second).toMatchObject({ duplicate_of: first, warning: expect.stringContaining(String(first)) });
    expect(await call('add_card', { front: 'Capital of Chile', back: 'x' })).not.toHaveProperty(
      'duplicate_of',
    );
    expect((await call('stats')).total).toBe(3);
  });

  test('a reworded card is added with a warning, and a near miss without', async () => {
    const { call, add } = await serve(await newPlace());
    const similarTo = async (front, back) => (await call('add_card', { front, back })).similar;
    const card_id = await add('Столица Австрии?', 'Вена');
    expect(await similarTo('Столица Австралии?', 'Канберра')).toBeUndefined();
    expect(await similarTo('Какой город столица Австрии', 'Вена')).toEqual([
      { card_id, text: 'Столица Австрии? → Вена' },
    ]);

    await call('edit_card', { card_id, front: '日本の首都はどこですか', back: '東京' });
    expect(await similarTo('首都は？日本の', '東京')).toMatchObject([{ card_id }]);
    expect(await similarTo('?', '!')).toBeUndefined();
  });

  test('editing and suspending keep the schedule; deleting removes the card', async () => {
    const { call, add, fronts, rows } = await serve(await newPlace());
    const card_id = await add('dog', 'pero');
    const [before] = await rows.get([card_id]);
    const edited = await call('edit_card', { card_id, front: null, back: ' perro ' });
    expect(edited).toEqual({ card_id, front: 'dog', back: 'perro', deck: 'default', changeId });

    await call('suspend_card', { card_id });
    expect(await call('suspend_card', { card_id })).toEqual({ card_id, suspended: true });
    expect(await fronts('due_cards')).toEqual([]);
    expect((await call('list_cards')).cards[0].suspended).toBe(1);
    expect(await call('unsuspend_card', { card_id })).toEqual({ card_id, suspended: false, changeId });
    expect(await rows.get([card_id])).toEqual([{ ...before, back: 'perro' }]);

    expect(await call('delete_card', { card_id })).toEqual({ card_id, deleted: true, changeId });
    expect(await fronts('list_cards')).toEqual([]);
  });

  test('a suspended card can be graded, and stays suspended', async () => {
    const { call, add } = await serve(await newPlace());
    const card_id = await add('q');
    await call('suspend_card', { card_id });
    expect((await call('grade_card', { card_id, rating: 3 })).warning).toContain('stays suspended');
    expect((await call('list_cards')).cards).toMatchObject([{ reps: 1, suspended: 1 }]);
  });

  test('listings are ordered, bounded, and say when they were cut', async () => {
    const { raw, call, fronts, rows } = await serve(await newPlace());
    // Every fourth time is a whole second, and so is written without a fraction.
    const cardAt = (n: number) =>
      buildCard({ front: String(n), back: 'a' }, new Date(Date.UTC(2020, 0, 1) + n * 250));
    await rows.put(...Array.from({ length: 502 }, (_, n) => cardAt(n)));

    expect(await fronts('due_cards', { limit: 6 })).toEqual(['0', '1', '2', '3', '4', '5']);
    expect(await fronts('list_cards', { limit: '3', offset: 1 })).toEqual(['500', '499', '498']);
    expect(await fronts('due_cards')).toHaveLength(20);
    expect(await fronts('list_cards')).toHaveLength(50);
    expect(await fronts('list_cards', { limit: -1 })).toEqual(['501']);

    const cut = await raw('due_cards', { limit: 9999 });
    const { length } = JSON.parse(cut.content[0].text);
    expect(JSON.stringify(cut.structuredContent).length / 1000).toBeCloseTo(35, 0);
    expect(cut.content[1].text).toContain(`offset ${length} `);
    expect(cut.structuredContent.message).toBe(cut.content[1].text);
    expect(await call('due_cards', { limit: 2, offset: 500 })).not.toHaveProperty('message');
  });

  test('the longest sides are kept whole, and come in short pages', async () => {
    const { call, add } = await serve(await newPlace());
    const side = Array.from({ length: MAX_SIDE_LENGTH }, (_, i) =>
      String.fromCharCode(0x4e00 + ((i * i) % 20_000)),
    ).join('');
    for (let n = 0; n < 3; n++) await add(side, side);
    const { cards, message } = await call('list_cards');
    expect(cards.map((card: any) => card.front === side && card.back === side)).toEqual([true]);
    expect(message).toContain('offset 1');
  });

  test('bad input is named, and changes nothing', async () => {
    const { fail, add, rows } = await serve(await newPlace());
    const card_id = await add('q');
    const before = await rows.get([card_id]);
    const refusals: [string, object, RegExp][] = [
      ['add_card', { front: ' \n', back: 'a' }, /`front` is blank/],
      ['add_card', { front: 'q', back: 'a'.repeat(200_001) }, /`back` has 200001 .* limit is 200000/],
      ['add_card', { front: 'a\0b', back: 'a' }, /`front` holds U\+0000/],
      ['add_card', { front: 'q', back: 'a\ud83d' }, /`back` holds U\+D83D/],
      ['add_card', { front: 'q', back: 'a', deck: 'x' }, /deck/],
      ['edit_card', { card_id }, /Give a new `front`/],
      ['edit_card', { card_id, front: 'fine', back: '' }, /`back` is blank/],
      ['grade_card', { card_id, rating: 'perfect' }, /"perfect" is not a rating.*again, hard/],
      ['grade_card', { card_id, rating: 5 }, /"5" is not a rating/],
      ['list_cards', { q: 'x'.repeat(1001) }, /`q` .* limit is 1000/],
      ['stats', { deck: '\0' }, /`deck` holds U\+0000/],
      ['grade_card', { card_id: 7, rating: 3 }, /no card 7\b.*list_cards/],
      ['edit_card', { card_id: 7, front: 'x' }, /no card 7\b/],
      ['suspend_card', { card_id: 7 }, /no card 7\b/],
      ['unsuspend_card', { card_id: 7 }, /no card 7\b/],
      ['delete_card', { card_id: 7 }, /no card 7\b/],
    ];
    for (const [tool, args, message] of refusals) expect(await fail(tool, args)).toMatch(message);
    expect(await rows.count()).toBe(1);
    expect(await rows.get([card_id])).toEqual(before);
  });

  test('read-only mode allows studying and nothing else', async () => {
    const place = await newPlace();
    const card_id = await (await serve(place)).add('q');
    const { call, fail } = await serve(place, { READ_ONLY: 'true' });
    expect(await fail('add_card', { front: 'x', back: 'y' })).toContain('--read-only');
    expect(await fail('edit_card', { card_id, front: 'x' })).toContain('--read-only');
    expect(await fail('delete_card', { card_id })).toContain('--read-only');
    await call('grade_card', { card_id, rating: 3 });
    await call('suspend_card', { card_id });
    expect((await call('list_cards', { q: 'q' })).cards).toMatchObject([
      { front: 'q', reps: 1, suspended: 1 },
    ]);
  });

  test('the intervals on offer are the ones that grading gives', async () => {
    const { call, add } = await serve(await newPlace(), { TOOLSETS: 'store' });
    const card_id = await add('q');
    for (let review = 0; review < 5; review++) {
      const { card } = await call('present_card', { card_id, show_answer: true });
      const { nextReview } = await call('rate_card', { card_id, rating: 3 });
      expect(card.nextIntervals.good.replace('<', '')).toBe(nextReview.dueIn);
    }
  });
});
