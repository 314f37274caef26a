import { onBothDatabases, query, serve } from '../../support/store';

const FOUND = [
  ['Гораций', 'гораций'],
  ['ÉCOLE', 'école'],
  ['ÉCOLE', 'ecole'],
  ['nino', 'NIÑO'],
  ['cafe\u0301 noir', 'café n'],
  ['ёлка', 'ЕЛКА'],
  ['ΟΔΌΣΤΡΩΜΑ', 'οδος'],
  ['Straße', 'STRASSE'],
  ['İstanbul', 'istanbul'],
  ['ışık', 'ISIK'],
  ['Łódź', 'lodz'],
  ['Đường', 'duong'],
  ['cœur', 'COEUR'],
  ['שָׁלוֹם', 'שלום'],
  ['كَتَبَ', 'كتب'],
  ['ｶﾞｲﾄﾞ', 'ガイド'],
  ['東京都', '京'],
  ['100% sure!', '0% sure!'],
  ['a_b', 'A_B'],
  ['C:\\dir', ':\\d'],
  ["it's", "t's"],
] as const;

const NOT_FOUND = [
  ['がき', 'かき'],
  ['한국', '하'],
  ['कुल', 'कल'],
  ['x ≠ y', 'x = y'],
  ['pXq', 'p_q'],
  ['rXs', 'r%s'],
  ['plain', '\u0301'],
] as const;

onBothDatabases('search', (newPlace) => {
  test('ignores case and accents in any script, and nothing else', async () => {
    const { add, fronts } = await serve(await newPlace());
    for (const [front] of [...FOUND, ...NOT_FOUND]) await add(front);
    for (const [front, q] of FOUND) expect(await fronts('list_cards', { q })).toContain(front.normalize());
    for (const [, q] of NOT_FOUND) expect([q, await fronts('list_cards', { q })]).toEqual([q, []]);
  });

  test('spans both sides, combines with deck, and follows edits', async () => {
    const place = await newPlace();
    const { add, call, fronts } = await serve(place);
    const card_id = await add('red', 'apple');
    await add('red wine');
    await query(place, `update cards set deck = 'Fruit' where card_id = ${card_id}`);

    expect(await fronts('due_cards', { q: ' RED APP ' })).toEqual(['red']);
    expect(await fronts('due_cards', { q: ' ', deck: '' })).toEqual(['red wine', 'red']);
    expect(await fronts('due_cards', { q: 'red', deck: 'Fruit' })).toEqual(['red']);
    expect(await fronts('due_cards', { deck: 'fruit' })).toEqual(['red']);
    expect(await fronts('due_cards', { deck: 'Fru' })).toEqual([]);
    expect(await fronts('due_cards', { q: 'fruit' })).toEqual([]);

    await call('edit_card', { card_id, back: 'cherry' });
    expect(await fronts('list_cards', { q: 'apple' })).toEqual([]);
    expect(await fronts('list_cards', { q: 'cherry' })).toEqual(['red']);
  });

  test('pages through thousands of matches', async () => {
    const place = await newPlace();
    const { call, fronts, rows } = await serve(place);
    await call('stats');
    await query(
      place,
      `with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)
       insert into cards (card_id, front, back, fsrs, due, created)
       select i, case when i % 2 = 0 then 'Even ' else 'Odd ' end || i, 'a', '{}', '2020', '2020' from n`,
    );
    expect(await rows.count('even')).toBe(2500);
    expect(await fronts('list_cards', { q: 'odd', limit: 2 })).toEqual(['Odd 4999', 'Odd 4997']);
    expect(await fronts('due_cards', { q: 'even', offset: 2498 })).toEqual(['Even 4998', 'Even 5000']);
  });
});
