import { createHash } from 'node:crypto';
import { scheduleIn, timestamp } from '../../../src/collection/store/schedule';
import { beyondRewrite, onOwnActions } from '../../support/anki';
import { cardOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { buildCard, studiedInStore } from '../../support/store-history';
import { storedNotes } from '../../support/transfer';

const t = useAnki();
const stored = async (id: number) => (await t.rows.get([id]))[0]!;
const find = (query: string) => t.anki.call<number[]>('findCards', { query });
const answersOf = async (card: number) =>
  (await t.anki.call('getReviewsOfCards', { cards: [card] }))[card].filter((row: any) => row.ease > 0);
const memoryOf = (card: number) =>
  t.anki.python(
    `memory = col.get_card(${card}).memory_state\nresult = [memory.stability, memory.difficulty]`,
  );

describe('to Anki', () => {
  it('carries text, due date, memory and history, and suspends the original', async () => {
    const source = await studiedInStore(t.store, 'trip a<b\n{{c1::x}}', 10);
    const { card_id: fresh } = await t.call('add_card', { front: 'trip new', back: 'b' });
    const request = { to: 'anki', query: 'trip', deck_name: 'Moved::Here' };

    expect(await t.call('transfer_cards', { ...request, dry_run: true })).toMatchObject({
      moved: 2,
      dryRun: true,
    });
    expect(await t.anki.call('deckNames')).toEqual(['Default']);
    const result = await t.call('transfer_cards', request);
    expect(result).toMatchObject({ moved: 2, skipped: [], notCarried: [] });

    const [card] = await find('deck:Moved::Here prop:due=10');
    expect((await t.call('present_card', { card_id: card })).card.front).toBe('trip a<b\n{{c1::x}}');
    expect(await cardOf(t.anki, card!)).toMatchObject({ type: 2, queue: 2, reps: 4, lapses: 1 });
    const { stability, difficulty } = scheduleIn(source);
    expect(await memoryOf(card!)).toEqual([expect.closeTo(stability!, 2), expect.closeTo(difficulty!, 2)]);
    expect((await answersOf(card!)).map((row: any) => [row.id, row.ease])).toEqual(
      source.log.map(({ id, ease }) => [id, ease]),
    );
    expect(await find('deck:Moved::Here is:new')).toHaveLength(1);
    expect([(await stored(source.card_id)).suspended, (await stored(fresh)).suspended]).toEqual([1, 1]);

    expect(await t.call('transfer_cards', request)).toMatchObject({ moved: 0, skippedCount: 2 });
    expect(await find('trip')).toHaveLength(2);

    const undone = await t.call('undo_change', { change_id: result.changeId });
    const warning = onOwnActions ? undefined : expect.stringContaining('copied reviews');
    expect([result.warning, undone.warning]).toEqual([warning, warning]);
    expect(await t.anki.python('result = col.db.scalar("select count() from revlog")')).toBe(
      onOwnActions ? 0 : 4,
    );
    expect(await find('trip')).toEqual([]);
    expect(await stored(source.card_id)).toEqual(source);
  });

  it('moves a card again whose first copy was deleted, although its log rows remain', async () => {
    await t.call('transfer_cards', { to: 'anki', query: 'trip a' });
    await t.anki.call('deleteNotes', { notes: await t.anki.call('findNotes', { query: 'trip' }) });
    const [{ card_id }] = (await t.rows.find('trip a')) as [any];
    await t.store.call('unsuspend', { cards: [card_id] });
    expect(await t.call('transfer_cards', { to: 'anki', query: 'trip a' })).toMatchObject({ moved: 1 });
    const [card] = await find('trip deck:Default prop:due=10');
    expect(await answersOf(card!)).toHaveLength(4);
  });

  it('keeps an overdue card overdue and a learning card in its step', async () => {
    await studiedInStore(t.store, 'pace overdue', -3);
    const { card_id } = await t.call('add_card', { front: 'pace learning', back: 'b' });
    const { next_due } = await t.call('grade_card', { card_id, rating: 'good' });
    await t.call('transfer_cards', { to: 'anki', query: 'pace' });
    expect(await find('pace prop:due=-3')).toHaveLength(1);
    const [learning] = await find('pace is:learn');
    expect(await cardOf(t.anki, learning!)).toMatchObject({
      queue: 1,
      left: 1,
      due: Math.floor(Date.parse(next_due) / 1000),
    });
  });

  it('never replaces the schedule of a card that Anki has studied by itself', async () => {
    const source = await studiedInStore(t.store, 'both', 10);
    const { card } = await seedNote(t.anki, { fields: { Front: 'both', Back: 'back' } });
    await t.anki.call('answerCards', { answers: [{ cardId: card, ease: 4 }] });
    const before = await cardOf(t.anki, card);
    expect((await t.call('transfer_cards', { to: 'anki', query: 'both' })).skipped).toEqual([
      { cardId: source.card_id, reason: expect.stringContaining('both have been studied') },
    ]);
    expect([await cardOf(t.anki, card), await stored(source.card_id)]).toEqual([before, source]);
  });

  it('says that an srs-mcp card has no history to carry', async () => {
    const now = new Date();
    const schedule = {
      state: 2,
      step: null,
      stability: 9,
      difficulty: 4,
      due: timestamp(now),
      last_review: null,
    } as const;
    await t.rows.put(
      buildCard({ card_id: 7, front: 'legacy', back: 'b', deck: 'old', reps: 5, schedule }, now),
    );
    const { notCarried } = await t.call('transfer_cards', { to: 'anki', query: 'legacy' });
    expect(notCarried).toEqual([{ what: expect.stringContaining('only their count'), cards: 1 }]);
    expect(await find('deck:old prop:due=0 prop:reps=5')).toHaveLength(1);
  });
});

describe('to the store', () => {
  it('needs a query', async () => {
    expect(await t.fail('transfer_cards', { to: 'store' })).toContain('query is required');
  });

  it('moves each note whole, with its pictures and sound', async () => {
    const deck = 'Leaving';
    const files = ['f.png', 'a.mp3', `latex-${createHash('sha1').update('$x$').digest('hex')}.png`];
    const two = await seedNote(t.anki, {
      deck,
      model: 'Basic (and reversed card)',
      fields: { Front: '<b>gato</b>', Back: 'feline' },
    });
    const cloze = await seedNote(t.anki, {
      deck,
      model: 'Cloze',
      fields: { Text: '{{c1::Lima}} is in Peru' },
    });
    const picture = await seedNote(t.anki, { deck, fields: { Front: 'flag', Back: '<img src="f.png">' } });
    const sound = await seedNote(t.anki, { deck, fields: { Front: '[sound:a.mp3]', Back: '[$]x[/$]' } });

    for (const filename of files) await t.anki.call('storeMediaFile', { filename, data: btoa(filename) });

    const result = await t.call('transfer_cards', { to: 'store', query: 'deck:Leaving' });
    expect(result).toMatchObject({ moved: 5, skipped: [], notCarried: [] });
    const moved = [...two.cards, cloze.card, picture.card, sound.card];
    const fields = async (source: string) =>
      (await t.call('notesInfo', { source, query: 'deck:Leaving' })).notes
        .map((note) => JSON.stringify([note.modelName, note.fields]))
        .sort();
    expect(await fields('store')).toEqual(await fields('anki'));
    expect((await t.rows.get(moved.slice(0, 3))).map((card) => [card.front, card.back, card.deck])).toEqual([
      ['gato', 'feline', deck],
      ['feline', 'gato', deck],
      ['[...] is in Peru', 'Lima', deck],
    ]);
    for (const filename of files)
      expect((await t.call('retrieveMediaFile', { source: 'store', filename })).data).toBe(btoa(filename));
    expect((await find('deck:Leaving is:suspended')).sort()).toEqual(moved.sort());
    expect(await t.call('transfer_cards', { to: 'store', query: 'deck:Leaving' })).toMatchObject({
      moved: 0,
      skippedCount: 5,
    });

    await t.call('undo_change', { change_id: result.changeId });
    expect([await t.rows.get(moved), await find('deck:Leaving is:suspended')]).toEqual([[], []]);
  });

  it("carries Anki's memory state, and returns to the same card with the new reviews", async () => {
    const { card } = await seedNote(t.anki, {
      deck: 'Round',
      fields: { Front: '<i>round</i>', Back: 'trip' },
    });
    await t.anki.call('answerCards', { answers: [{ cardId: card, ease: 4 }] });
    await t.anki.call('setDueDate', { cards: [card], days: '12' });
    await t.anki.call('setSpecificValueOfCard', {
      card,
      keys: ['memory_state'],
      newValues: [{ stability: 33.5, difficulty: 6.25 }],
    });

    const out = await t.call('transfer_cards', { to: 'store', query: 'deck:Round' });
    expect(JSON.stringify(out.notCarried)).not.toContain('memory');
    const copy = await stored(card);
    expect(scheduleIn(copy)).toMatchObject({ state: 2, stability: 33.5, difficulty: 6.25 });
    expect(await t.store.call('findCards', { query: 'deck:Round prop:due=12' })).toEqual([card]);
    expect(copy.log).toMatchObject([{ ease: 4, type: 0 }]);

    await t.call('grade_card', { card_id: card, rating: 'again' });
    await t.call('edit_card', { card_id: card, front: 'round, reworded' });
    const back = await t.call('transfer_cards', { to: 'anki', query: 'round, reworded' });
    if (beyondRewrite) {
      expect(back).toMatchObject({ moved: 0, skipped: [{ reason: expect.stringContaining('setup anki') }] });
      expect([(await stored(card)).suspended, (await cardOf(t.anki, card)).queue]).toEqual([0, -1]);
      return;
    }
    expect(back).toMatchObject({ moved: 1, notCarried: [{ what: expect.stringContaining('wording') }] });
    expect(await storedNotes(t.anki, 'round')).toMatchObject([
      { deck: 'Round', fields: ['<i>round</i>', 'trip'] },
    ]);
    expect(await cardOf(t.anki, card)).toMatchObject({ type: 3, queue: 1, reps: 2, lapses: 1 });
    expect((await answersOf(card)).map((row: any) => row.ease)).toEqual([4, 1]);
  });

  it('says so when a card that returns keeps the wording that it had in the store', async () => {
    const { card } = await seedNote(t.anki, { fields: { Front: 'twice', Back: 'as in Anki' } });
    await t.call('transfer_cards', { to: 'store', query: 'twice' });
    await t.call('edit_card', { card_id: card, back: 'as in the store' });
    await t.call('transfer_cards', { to: 'anki', query: 'twice' });

    const { notCarried } = await t.call('transfer_cards', { to: 'store', query: 'twice' });
    expect(notCarried).toContainEqual({ what: expect.stringContaining('The wording'), cards: 1 });
    expect(await stored(card)).toMatchObject({ back: 'as in the store', suspended: 0 });
  });

  it('moves a card that was suspended from the start, and leaves it so', async () => {
    const cards = [
      (await seedNote(t.anki, { deck: 'Locked' })).card,
      (await seedNote(t.anki, { deck: 'Locked' })).card,
    ];
    await t.anki.call('suspend', { cards });
    const request = { to: 'store', query: 'deck:Locked' };
    expect(await t.call('transfer_cards', request)).toMatchObject({ moved: 2, skipped: [] });
    expect(await t.rows.get(cards)).toMatchObject([{ suspended: 1 }, { suspended: 1 }]);
    expect(await t.call('transfer_cards', request)).toMatchObject({
      moved: 0,
      skipped: [],
      message: 'Skipped 2 cards that had moved before.',
    });
  });

  it("says that a card with later reviews in the store keeps the store's wording and deck", async () => {
    const { card } = await seedNote(t.anki, { fields: { Front: 'ahead', Back: 'old' } });
    await t.call('transfer_cards', { to: 'store', query: 'ahead' });
    await t.call('grade_card', { card_id: card, rating: 'good' });
    await t.call('edit_card', { card_id: card, back: 'new' });
    await t.anki.call('unsuspend', { cards: [card] });

    const { notCarried } = await t.call('transfer_cards', {
      to: 'store',
      query: 'ahead',
      deck_name: 'Other',
    });
    expect(notCarried.map(({ what }: any) => what.split(':')[0])).toEqual([
      'The schedule',
      'The wording',
      'The new deck',
    ]);
    expect(await stored(card)).toMatchObject({ back: 'new', deck: 'default' });
  });

  it("returns to the store's own card, and works out a memory state where Anki has none", async () => {
    const { card_id } = await t.call('add_card', { front: 'homecoming', back: 'b' });
    await t.call('transfer_cards', { to: 'anki', query: 'homecoming' });
    const [cardId] = await find('homecoming');
    await t.anki.call('answerCards', { answers: [{ cardId, ease: 4 }] });

    const { notCarried } = await t.call('transfer_cards', { to: 'store', query: 'homecoming' });
    expect(JSON.stringify(notCarried)).toContain('worked out from the reviews');
    expect(await t.rows.find('homecoming')).toMatchObject([{ card_id, suspended: 0, reps: 1 }]);
    expect(scheduleIn(await stored(card_id)).stability).toBeCloseTo(8.2956);
  });
});

(onOwnActions ? it : it.skip)("counts due days from the collection's own rollover hour", async () => {
  await t.anki.python(
    'prefs = col.get_preferences(); prefs.scheduling.rollover = 15; col.set_preferences(prefs)',
  );
  const { card } = await seedNote(t.anki, { fields: { Front: 'late riser', Back: 'b' } });
  await t.anki.call('setDueDate', { cards: [card], days: '1' });
  await t.call('transfer_cards', { to: 'store', query: `cid:${card}` });
  const [{ due }] = (await t.call('list_cards', { q: 'late riser' })).cards;
  const cutoff = await t.anki.python('result = col.sched.day_cutoff');
  expect(new Date(due).toDateString()).toBe(new Date(cutoff * 1000).toDateString());
});
