import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { judgePairs } from '../../../bench/similarity-pairs';
import { fold } from '../../../src/collection/store/plain/fold';
import { describePostgres } from '../../support/postgres';
import { afterTest, newPostgres, newSqlite, onBothDatabases, query, serve } from '../../support/store';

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
    const { call, rows } = await serve(place);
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
        expect([q, (await rows.ids(q)).sort()]).toEqual([q, holding.map((card) => card.card_id).sort()]);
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

    // A server of format 1 that was running before the upgrade refreshes the text, and nothing else.
    await query(place, `update cards set front = 'Two zebras' where card_id = 18`);
    await query(place, `update ankimcp_search set text = 'two zebras sense 4' where card_id = 18`);
    await expectRight();

    // Edits until most of the index leads nowhere, when it is begun again.
    for (const round of [1, 2, 3]) {
      await query(place, `update cards set back = back || ' ${round}55' where card_id < 590`);
      await expectRight();
    }
    const [{ slots }] = await query(place, `select sum(holders) as slots from ankimcp_terms where term = ''`);
    expect(slots).toBe(await rows.count());
  });

  test('is made afresh at the next start if `cards` was replaced, and the reviews stay', async () => {
    const place = await newPlace();
    const first = await serve(place);
    const card_id = await first.add('A zebra');
    await first.call('grade_card', { card_id, rating: 'good' });
    await query(place, insertFiller(1, 600));
    await first.call('list_cards', { q: 'zebra' });

    // As many cards as before, in a table that has no triggers.
    await query(place, 'alter table cards rename to former');
    await query(place, 'create table cards as select * from former');
    await query(place, 'create unique index ids on cards (card_id)');
    await query(place, `update cards set front = 'An okapi', deck = 'Zoo' where card_id = 17`);
    const second = await serve(place);
    expect(await second.fronts('list_cards', { q: 'okapi' })).toEqual(['An okapi']);
    expect(await second.call('stats')).toMatchObject({ total: 601, decks: ['Zoo', 'default'], streak: 1 });
    expect((await second.rows.one(card_id)).log).toHaveLength(1);

    await query(place, 'drop table cards');
    const third = await serve(place);
    await third.add('Another zebra');
    expect(await third.fronts('list_cards', { q: 'zebra' })).toEqual(['Another zebra']);
    expect(await third.call('stats')).toMatchObject({ total: 1 });

    // What is left by cards that were loaded with the triggers off.
    for (const table of ['search', 'totals']) await query(place, `delete from ankimcp_${table}`);
    expect(await (await serve(place)).fronts('list_cards', { q: 'zebra' })).toEqual(['Another zebra']);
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

describePostgres('the index on Postgres', () => {
  test('loses no card that another server puts back while it is being read', async () => {
    const place = await newPostgres();
    const { call, fronts } = await serve(place);
    await call('stats');
    await query(place, insertFiller(1, 1));
    const other = new Client(place.url);
    await other.connect();
    afterTest(() => other.end());

    await other.query(`begin; delete from cards; ${insertFiller(1, 1)}`);
    const searching = fronts('list_cards', { q: 'term 1' });
    const waiting = `select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    while ((await query(place, waiting)).length === 0) await sleep(20);
    await other.query('commit');
    expect(await searching).toEqual(['What does the term 1 mean?']);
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
    if ((await (await store.plain()).similarTo({ front, back }, [])).length === 0) missed.push(front);
  expect([pairs.length > 50, await unindexedIn(place), missed]).toEqual([true, 0, []]);
});
