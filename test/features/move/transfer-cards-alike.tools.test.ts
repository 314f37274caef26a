import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { studiedInStore } from '../../support/store-history';

const DAY = 86_400_000;
const t = useAnki();
const stored = (id: number) => t.rows.one(id);
const find = (query: string) => t.anki.call<number[]>('findCards', { query });

describe('two cards that read the same', () => {
  const twice = async (request: object) => [
    await t.call('transfer_cards', request),
    await t.call('transfer_cards', request),
  ];
  const sameText = { reason: expect.stringContaining('reads the same') };

  it.each(['from Anki', 'from the store'])('keep a schedule each when the first came %s', async (origin) => {
    const Front = `namesake ${origin}`;
    if (origin === 'from the store') await t.call('add_card', { front: Front, back: 'b' });
    const { card: first } = await seedNote(t.anki, { fields: { Front, Back: 'b' } });
    const { card: second, note } = await seedNote(t.anki);
    await t.anki.call('updateNoteFields', { note: { id: note, fields: { Front, Back: 'b' } } });
    await t.anki.call('setDueDate', { cards: [first], days: '5' });
    await t.anki.call('setDueDate', { cards: [second], days: '50' });

    const runs = await twice({ to: 'store', query: `cid:${first},${second}` });
    expect(runs.map(({ moved }) => moved)).toEqual([1, 0]);
    expect(runs[1].skipped).toContainEqual(expect.objectContaining(sameText));
    const copies = await t.rows.find(Front);
    expect(copies.map(({ due }) => Math.round((Date.parse(due) - Date.now()) / DAY / 5))).toEqual([1]);
    expect(await find(`cid:${second} -is:suspended prop:due=50`)).toEqual([second]);
  });

  it('keep a schedule each on their way to Anki', async () => {
    const { card_id } = await t.call('add_card', { front: 'double', back: 'back' });
    const second = await studiedInStore(t.store, 'double', 50);
    await t.store.call('suspend', { cards: [second.card_id] });
    await t.call('transfer_cards', { to: 'anki', query: 'double' });
    await t.store.call('unsuspend', { cards: [second.card_id] });

    const { moved, skipped } = await t.call('transfer_cards', { to: 'anki', query: 'double' });
    expect([moved, skipped]).toEqual([0, expect.arrayContaining([expect.objectContaining(sameText)])]);
    expect(await find('double is:new')).toHaveLength(1);
    expect([(await stored(card_id)).suspended, await stored(second.card_id)]).toEqual([1, second]);
  });
});
