import { TIMINGS } from '../../../../../src/collection/anki/links/engine/timings';
import { startAnki } from '../../../../support/anki';
import { startSyncServer, syncDevice } from '../../../../support/anki/sync-server';
import { useCollectionServers } from '../../../../support/collection';
import { collectionState, lendToFilteredDeck, study, turnOnFsrs } from '../../../../support/history';
import { cardOf, noteOf, seedNote } from '../../../../support/seed';
import { useAnki } from '../../../../support/server';
import { makeDue, reviewsOf, setOptions } from '../../../../support/study';

describe('a rating', () => {
  const t = useAnki();
  const state = async () => ({
    ...(await collectionState(t.anki)),
    studiedToday: await t.anki.python(`
today = lambda deck, key: deck[key][1] if deck[key][0] == col.sched.today else 0
result = {deck["name"]: [today(deck, key) for key in ("newToday", "revToday")] for deck in col.decks.all()}`),
  });
  const rate = (card_id: number, rating: number) => t.call('rate_card', { card_id, rating });
  const undo = ({ changeId }) => t.call('undo_change', { change_id: changeId });
  beforeAll(() => turnOnFsrs(t.anki));

  it("is taken back with its log row, the day's counts, the sibling it buried and the leech tag; and can be redone", async () => {
    const { note, cards, card } = await seedNote(t.anki, {
      deck: 'Pairs::Sub',
      model: 'Basic (and reversed card)',
    });
    const fresh = await seedNote(t.anki, { deck: 'Pairs::Sub' });
    await setOptions(t.anki, 'Pairs::Sub', 'preset["rev"]["bury"] = True; preset["lapse"]["leechFails"] = 1');
    await makeDue(t.anki, cards);
    const before = await state();

    const ratings = [await rate(card, 1), await rate(fresh.card, 3)];
    expect([(await noteOf(t.anki, note)).tags, (await cardOf(t.anki, cards[1]!)).queue]).toEqual([
      ['leech'],
      -2,
    ]);
    const rated = await state();
    expect(rated.studiedToday.Pairs).toEqual([1, 1]);

    const undos = [await undo(ratings[0]), await undo(ratings[1])];
    expect(await state()).toEqual(before);
    for (const undone of undos) await undo(undone);
    expect(await state()).toEqual(rated);
  });

  it('is kept under a later one', async () => {
    const { card } = await seedNote(t.anki);
    const { changeId } = await rate(card, 3);
    await rate(card, 3);
    expect(await t.fail('undo_change', { change_id: changeId })).toContain(
      'has changed since (schedule, details)',
    );
    expect(await reviewsOf(t.anki, card)).toHaveLength(2);
  });

  it('in a filtered deck puts the card back there', async () => {
    const { card } = await seedNote(t.anki);
    await study(t.anki, [card]);
    await lendToFilteredDeck(t.anki, 'Cram', [card]);
    const before = await state();
    await undo(await rate(card, 4));
    expect(await state()).toEqual(before);
  });

  it('and its FSRS memory outlast a move and its undo', async () => {
    const { card } = await seedNote(t.anki);
    await study(t.anki, [card]);
    await t.anki.python(
      `col.db.execute("update cards set data = json_set(data, '$.s', 77.5) where id = ${card}")`,
    );
    const before = await state();
    await undo(await t.call('changeDeck', { cards: [card], deck: 'Moved' }));
    expect(await state()).toEqual(before);
  });
});

describe('after a sync', () => {
  const serve = useCollectionServers();

  it('an undone rating and an undone deletion reach another device, and force no one-way sync', async () => {
    jest.replaceProperty(TIMINGS, 'afterWrite', 600_000);
    const [syncServer, phone] = await Promise.all([startSyncServer(), startAnki({ target: 'connect' })]);
    try {
      const account = syncServer.newAccount();
      const [rated, deleted] = [await seedNote(phone), await seedNote(phone)];
      await study(phone, deleted.cards);
      await syncDevice(phone, account, 'upload');
      const { notes, cards } = await collectionState(phone);
      const server = await serve('true', account.env);
      const syncBoth = async () => {
        expect((await server.call('sync')).success).toBe(true);
        await syncDevice(phone, account);
      };
      await syncBoth();

      const rating = await server.call('rate_card', { card_id: rated.card, rating: 4 });
      const deletion = await server.call('deleteNotes', { notes: [deleted.note], confirmDeletion: true });
      await syncBoth();
      expect(await noteOf(phone, deleted.note)).toEqual({});

      await server.call('undo_change', { change_id: deletion.changeId });
      const { warning } = await server.call('undo_change', { change_id: rating.changeId });
      expect(warning).toContain('because they have been synced');
      await syncBoth();
      expect(await collectionState(phone)).toMatchObject({ notes, cards });
      await server.stop();
    } finally {
      await Promise.all([phone.stop(), syncServer.stop()]);
    }
  });
});
