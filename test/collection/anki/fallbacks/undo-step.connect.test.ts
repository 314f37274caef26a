import { startAnki, target } from '../../../support/anki';
import { startSyncServer, syncDevice } from '../../../support/anki/sync-server';
import { tempFolder } from '../../../support/folders';
import { collectionState, study, turnOnFsrs } from '../../../support/history';
import { cardOf, seedNote } from '../../../support/seed';
import { useAnki } from '../../../support/server';
import { reviewsOf } from '../../../support/study';

const releases = target === 'connect' ? (['old', 'nov'] as const) : ([undefined] as const);

describe.each(releases)('over AnkiConnect (%s)', (addon) => {
  const t = useAnki({ addon });
  const state = () => collectionState(t.anki);
  beforeAll(() => turnOnFsrs(t.anki));

  it('guiUndo says what it took back, and when it took back nothing', async () => {
    const { card } = await seedNote(t.anki);
    await t.call('rate_card', { card_id: card, rating: 3 });
    expect(await t.call('guiUndo')).toMatchObject({
      undone: true,
      message: expect.stringContaining('review'),
    });
    expect(await reviewsOf(t.anki, card)).toEqual([]);

    await t.call('rate_card', { card_id: card, rating: 3 });
    await t.call('set_flag', { cards: [card], flag: 2 });
    // With the old add-on the flag has erased Anki's undo history. With the rewrite, a sync does.
    if (addon === 'nov') await t.anki.python('col.db.execute("update col set id = id")');
    const before = await state();
    expect(await t.call('guiUndo')).toMatchObject({ undone: false });
    expect(await state()).toEqual(before);
  });

  it('undoes an import with no call for each card', async () => {
    const before = await state();
    const text = Array.from({ length: 1000 }, (_, n) => `row ${n}\tb`).join('\n');
    const { changeId } = await t.call('import_notes', { text, deck_name: 'Rows' });
    if (addon) t.anki.front.reset();
    // On a busy machine, reads that have grown a second old would be made again, and counted.
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now());
    await t.call('undo_change', { change_id: changeId }).finally(() => clock.mockRestore());
    if (addon) expect(t.anki.front.requests.flatMap(({ actions }) => actions).length).toBeLessThan(100);
    expect(await state()).toEqual(before);
  });

  describe('with a phone that syncs', () => {
    let phone: Awaited<ReturnType<typeof startAnki>>;
    let server: Awaited<ReturnType<typeof startSyncServer>>;
    let account: ReturnType<typeof server.newAccount>;

    /** A note whose second card the phone has reviewed and synced, which this Anki has yet to hear of. */
    async function reviewedOnPhone() {
      const seeded = await seedNote(t.anki, { model: 'Basic (and reversed card)' });
      await study(t.anki, seeded.cards);
      await t.anki.python(`col.db.execute("update cards set mod = mod - 60 where nid = ${seeded.note}")`);
      await syncDevice(t.anki, account);
      await syncDevice(phone, account);
      const sibling = seeded.cards[1]!;
      await study(phone, [sibling], 1);
      // Anki keeps the later of two changes, by the second.
      await phone.python(`col.db.execute("update cards set mod = mod - 30 where id = ${sibling}")`);
      await syncDevice(phone, account);
      return { ...seeded, sibling };
    }

    beforeAll(async () => {
      [phone, server] = await Promise.all([startAnki({ target: 'engine' }), startSyncServer()]);
      account = server.newAccount();
      await syncDevice(t.anki, account, 'upload');
      await syncDevice(phone, account, 'download');
    });
    afterAll(() => Promise.all([phone.stop(), server.stop()]));

    it("keeps the phone's review of a sibling through a reset and its undo", async () => {
      const { card, sibling } = await reviewedOnPhone();
      const { changeId } = await t.call('forgetCards', { cards: [card], force: true });
      await t.call('undo_change', { change_id: changeId });
      await syncDevice(t.anki, account);
      await syncDevice(phone, account);
      for (const device of [t.anki, phone]) {
        expect(await cardOf(device, sibling)).toMatchObject({ reps: 2, lapses: 1 });
        expect(await cardOf(device, card)).toMatchObject({ reps: 1, queue: 2 });
      }
    });

    it('brings a deleted note back there too, whether or not its deletion had been synced', async () => {
      for (const isSynced of [false, true]) {
        const { note } = await reviewedOnPhone();
        await syncDevice(t.anki, account);
        const { notes, cards } = await collectionState(phone);
        const { changeId } = await t.call('deleteNotes', { notes: [note], confirmDeletion: true });
        if (isSynced) for (const device of [t.anki, phone]) await syncDevice(device, account);
        await t.call('undo_change', { change_id: changeId });
        for (const device of [t.anki, phone]) await syncDevice(device, account);
        expect(await collectionState(phone)).toMatchObject({ notes, cards });
      }
    });

    // Why no fallback sets a schedule in this way, though it is the only way that the rewrite leaves.
    (addon === 'nov' ? it : it.skip)(
      'would lose it by deleting the note and importing it again',
      async () => {
        const { note, sibling } = await reviewedOnPhone();
        const path = `${tempFolder()}/copy.apkg`;
        await t.anki.call('exportPackage', { deck: 'Default', path, includeSched: true });
        await t.anki.call('deleteNotes', { notes: [note] });
        await t.anki.call('importPackage', { path });
        await syncDevice(t.anki, account);
        await syncDevice(phone, account);
        expect(await cardOf(phone, sibling)).toMatchObject({ reps: 1, lapses: 0 });
      },
    );
  });
});
