import { judgePairs } from '../../bench/similarity-pairs';
import { fold } from '../../src/features/store/fold';
import { newSqlite, onBothDatabases, query, serve } from './places';

/** Enough cards for a batch of the index, written as another program would. */
const insertFiller = (from: number, count: number) =>
  `with recursive n(i) as (select ${from} union all select i + 1 from n where i < ${from + count - 1})
   insert into cards (card_id, front, back, fsrs, due, created)
   select i, 'What does the term ' || i || ' mean?', 'Sense ' || (i % 7), '{}', '2020', '2020' from n`;

const unindexedIn = async (place) =>
  (await query(place, 'select count(*) as n from ankimcp_search where slot > 1000000'))[0].n;

onBothDatabases('the index', (newPlace) => {
  test('finds just what reading every card finds, whoever adds, edits and deletes', async () => {
    const place = await newPlace();
    const { call, store } = await serve(place);
    const texts = ['東京都に住む', 'ÉCOLE 😀😁 fermée', '𠮷野家', 'กรุงเทพมหานคร', `100% "sure", it's`];
    await call('add_cards', { cards: texts.map((front) => ({ front, back: 'word' })) });
    const expectRight = async () => {
      const cards = await query(place, 'select * from cards');
      const sought = [
        '京',
        '京都に',
        'ole 😀',
        '😀😁 f',
        '𠮷',
        'เทพ',
        `% "s`,
        'rm 17 m',
        '? sense 3',
        '55',
        'zebra',
        'e',
      ];
      for (const q of sought) {
        const holding = cards.filter(({ front, back }) => fold(`${front} ${back}`).includes(fold(q)));
        expect([q, (await store.ids({ q })).sort()]).toEqual([q, holding.map((card) => card.card_id).sort()]);
      }
    };

    await query(place, insertFiller(1, 600));
    await expectRight();
    expect(await unindexedIn(place)).toBe(0);

    await query(place, `update cards set front = 'A zebra' where card_id = 17`);
    await query(place, 'delete from cards where card_id = 55');
    await expectRight();
    const { similar } = await call('add_card', { front: 'zebra', back: 'Sense 3' });
    expect(similar).toMatchObject([{ card_id: 17 }]);

    // Edits until most of the index leads nowhere, when it is begun again.
    for (const round of [1, 2, 3]) {
      await query(place, `update cards set back = back || ' ${round}55' where card_id < 590`);
      await expectRight();
    }
    const [{ slots }] = await query(place, `select sum(holders) as slots from ankimcp_terms where term = ''`);
    expect(slots).toBe(await store.count({}));
  });

  test('of totals follows whatever another program does', async () => {
    const place = await newPlace();
    const { call, add } = await serve(place);
    await add('mine');
    const statements = [
      insertFiller(1, 2100),
      `update cards set deck = 'Latin', reps = 3 where card_id <= 10`,
      'update cards set suspended = 1 where card_id between 8 and 12',
      'delete from cards where card_id between 10 and 11',
      place.kind === 'sqlite' ? 'replace into cards select * from cards where card_id = 1' : 'select 1',
      `delete from cards where deck = 'Latin'`,
      place.kind === 'sqlite' ? 'delete from cards' : 'truncate cards',
    ];
    for (const statement of statements) {
      await query(place, statement);
      const cards = await query(place, 'select * from cards');
      expect(await call('stats')).toMatchObject({
        total: cards.length,
        suspended: cards.filter((card) => card.suspended).length,
        reviews: cards.reduce((sum, card) => sum + card.reps, 0),
        decks: [...new Set(cards.map((card) => card.deck))].sort(),
      });
      expect((await query(place, 'select * from ankimcp_totals')).length).toBeLessThan(2003);
    }
  });
});

test('the index loses no warning of a similar card, in any script', async () => {
  const place = await newSqlite();
  const { call, store } = await serve(place);
  const pairs = [...judgePairs('tuning'), ...judgePairs('held-out')]
    .filter(({ same, warned }) => same && warned)
    .map(({ pair }) => pair.split('|').map((cell) => cell.trim()));
  await call('add_cards', { cards: pairs.map(([, front, back]) => ({ front, back })) });
  await query(place, insertFiller(1, 6000));

  const missed = [];
  for (const [, , , front = '', back = ''] of pairs)
    if ((await store.similarTo({ front, back })).length === 0) missed.push(front);
  expect([pairs.length > 50, await unindexedIn(place), missed]).toEqual([true, 0, []]);
});
