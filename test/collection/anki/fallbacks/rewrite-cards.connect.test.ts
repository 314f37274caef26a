import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startAnki, target } from '../../../support/anki';
import { tempFolder } from '../../../support/folders';
import { collectionState, lendToFilteredDeck, study, turnOnFsrs } from '../../../support/history';
import { cardOf, seedNote } from '../../../support/seed';
import { startTestServer, useAnki } from '../../../support/server';
import { makeDue, reviewsOf, setOptions } from '../../../support/study';
import { studiedInStore } from '../../../support/store-history';

// AnkiConnect's rewrite lets nobody write a card's due date, queue or memory, and a move ends a loan for good.

(target === 'connect' ? describe : describe.skip)('on the rewritten AnkiConnect', () => {
  const t = useAnki({ addon: 'nov' });
  const state = () => collectionState(t.anki);
  const undo = ({ changeId }) => t.call('undo_change', { change_id: changeId });
  const remove = (...notes: number[]) => t.call('deleteNotes', { notes, confirmDeletion: true });
  const rowOf = async (card: number) => (await state()).cards.find(({ id }) => id === card);
  const setRollover = (hour: number) =>
    t.anki.python(`p = col.get_preferences(); p.scheduling.rollover = ${hour}; col.set_preferences(p)`);
  async function studied(deck = 'Home') {
    const seeded = await seedNote(t.anki, { deck });
    await study(t.anki, seeded.cards);
    return seeded;
  }
  async function dueIn(days: number, deck = 'Home') {
    const seeded = await seedNote(t.anki, { deck });
    await makeDue(t.anki, seeded.cards, days);
    return seeded;
  }

  beforeAll(async () => {
    await t.anki.python('col.db.execute("update col set crt = crt - 100 * 86400")');
    await turnOnFsrs(t.anki);
  });
  beforeEach(() => t.anki.front.reset());

  describe('a deleted note', () => {
    it('comes back on its day at every rollover hour, though no other card shows which day it is', async () => {
      const { note } = await studied();
      for (const hour of [23, 0, 4]) {
        await setRollover(hour);
        const before = await state();
        expect((await undo(await remove(note))).warning).toBeUndefined();
        expect(await state()).toEqual(before);
      }
    });

    it('comes back whole on a second try when its undo is cut short while it corrects the day', async () => {
      // At noon there, the day has turned for a package, which assumes 04:00, and not for this collection.
      const west = new Date().getUTCHours() - 12;
      const anki = await startAnki({ addon: 'nov', timeZone: `Etc/GMT${west < 0 ? '' : '+'}${west}` });
      const server = await startTestServer(anki.env);
      try {
        await anki.python(
          `col.db.execute("update col set crt = crt - 9 * 86400"); col.set_config("rollover", 23)`,
        );
        const { note, cards } = await seedNote(anki);
        await study(anki, cards);
        const before = await collectionState(anki);
        const { changeId } = await server.call('deleteNotes', { notes: [note], confirmDeletion: true });
        anki.front.dropReply('deleteNotes');
        await server.fail('undo_change', { change_id: changeId });
        await server.call('undo_change', { change_id: changeId });
        expect(await collectionState(anki)).toEqual(before);
      } finally {
        await server.stop().finally(anki.stop);
      }
    });

    it('leaves its deck with the description and options that it has now', async () => {
      const { note } = await studied('Described::Inner');
      await setOptions(t.anki, 'Described::Inner', 'deck["desc"] = "then"');
      const change = await remove(note);
      await setOptions(t.anki, 'Described::Inner', 'deck["desc"] = "now"');
      const { decks } = await state();
      await undo(change);
      expect((await state()).decks).toEqual(decks);
    });

    it('waits while an editor is open, and can be had afterwards', async () => {
      const { note } = await studied();
      const before = await state();
      const change = await remove(note);
      t.anki.front.windows.editing = 'Basic';
      expect(await t.fail('undo_change', { change_id: change.changeId })).toContain("close Anki's Browse");
      t.anki.front.reset();
      await undo(change);
      expect(await state()).toEqual(before);
    });
  });

  describe('a card in a filtered deck', () => {
    it.each([
      ['setDueDate', ({ cards }) => ({ cards, days: '40' })],
      ['forgetCards', ({ cards }) => ({ cards })],
      ['deleteNotes', ({ note }) => ({ notes: [note], confirmDeletion: true })],
    ])('takes %s, and its undo leaves it at home on its own day', async (tool, argsFor) => {
      const seeded = await dueIn(6);
      const atHome = await rowOf(seeded.card);
      await lendToFilteredDeck(t.anki, `Cram ${tool}`, seeded.cards);
      await undo(await t.call(tool, argsFor(seeded)));
      expect(await rowOf(seeded.card)).toMatchObject({ ...atHome, data: expect.anything() });
      expect((await t.anki.call('deckNames')).join()).not.toContain('ankimcp-temporary');
    });

    it('is studied', async () => {
      const { card } = await dueIn(0, 'Lender');
      await lendToFilteredDeck(t.anki, 'Borrower', [card]);
      expect((await t.call('next_card', { deck_name: 'Borrower' })).card.cardId).toBe(card);
      expect((await t.call('get_due_cards')).cards.map(({ cardId }) => cardId)).toContain(card);
      expect((await t.raw('study', { deck_name: 'Borrower' })).isError).toBeFalsy();
      expect(await t.fail('changeDeck', { cards: [card], deck: 'Borrower' })).toContain('is a filtered deck');
    });

    it('cannot be rated while it repeats in a preview, and the refusal says so', async () => {
      const { card } = await dueIn(3);
      await lendToFilteredDeck(t.anki, 'Preview', [card]);
      await t.anki.python('d = col.decks.by_name("Preview"); d["resched"] = False; col.decks.save(d)');
      await t.call('rate_card', { card_id: card, rating: 1 });
      expect(await t.fail('rate_card', { card_id: card, rating: 3 })).toMatch(/preview.*ankimcp setup anki/);
    });
  });

  describe('cards that an earlier release left in a temporary deck', () => {
    it('go home if that is known, and are named until they are moved if it is not', async () => {
      const deck = 'ankimcp-temporary-0badc0de';
      const [known, lost, lent] = [await studied(), await studied(), await studied()];
      await lendToFilteredDeck(t.anki, 'Was here', lent.cards);
      await t.anki.call('changeDeck', { cards: [known.card, lost.card], deck });
      const ids = await t.anki.call('deckNamesAndIds');
      const homes = { [known.card]: ids.Home, [lost.card]: ids['Was here'] };
      const collection = await t.anki.call('getMediaDirPath');
      const home = tempFolder();
      const loans = join(home, 'journal', 'loans');
      mkdirSync(loans, { recursive: true });
      const loan = { version: 1, pid: 1, time: 0, collection, deck, homes };
      writeFileSync(join(loans, `${deck}.json`), JSON.stringify(loan));

      const server = await startTestServer({ ...t.anki.env, ANKIMCP_HOME: home });
      try {
        const { content } = await server.raw('createDeck', { deckName: 'Anything' });
        expect(JSON.stringify(content)).toMatch(new RegExp(`${deck}.*${lost.card}.*changeDeck`));
        expect([(await rowOf(known.card)).did, (await rowOf(lost.card)).did]).toEqual(['Home', deck]);
        // Also where the journal that knew of them is another computer's.
        expect(JSON.stringify(await t.call('server_status'))).toMatch(new RegExp(`${deck}.*${lost.card}`));

        await server.call('changeDeck', { cards: lost.cards, deck: 'Home' });
        await server.call('createDeck', { deckName: 'Anything else' });
        expect([await t.anki.call('deckNames'), readdirSync(loans)]).toEqual([
          expect.not.arrayContaining([deck]),
          [],
        ]);
      } finally {
        await server.stop();
      }
    });
  });

  describe('a change of schedule', () => {
    it('is undone exactly for review, new and suspended cards, and can be made again', async () => {
      const cards = [await studied(), await seedNote(t.anki), await studied()].map(({ card }) => card);
      await t.anki.call('suspend', { cards: cards.slice(2) });
      const before = await state();
      const change = await t.call('setDueDate', { cards, days: '90!' });
      const changed = await state();
      const undone = await undo(change);
      expect(await state()).toEqual(before);
      await undo(undone);
      expect(await state()).toEqual(changed);
    });

    it('is undone for a reset card that had no FSRS memory', async () => {
      const { card } = await dueIn(7);
      const before = await rowOf(card);
      await undo(await t.call('forgetCards', { cards: [card] }));
      expect(await rowOf(card)).toMatchObject({ ...before, data: expect.anything() });
    });

    it.each([
      ['forgetCards', {}, () => studied(), 'FSRS memory'],
      ['setDueDate', { days: '5' }, () => dueIn(-3), 'overdue'],
    ])('by %s needs force where its undo would fall short', async (tool, args, seed, shortfall) => {
      const { card } = await seed();
      const [before, { ivl, due }] = [await state(), await rowOf(card)];
      for (const dry_run of [true, false]) {
        const refusal = await t.fail(tool, { cards: [card], ...args, dry_run });
        expect(refusal).toMatch(new RegExp(`Nothing was changed.*${shortfall}.*ankimcp setup anki.*force`));
      }
      expect(await state()).toEqual(before);

      const change = await t.call(tool, { cards: [card], ...args, force: true });
      expect(change.warning).toContain(shortfall);
      expect((await undo(change)).warning).toMatch(new RegExp(`could not .*${shortfall}`));
      const today = await t.anki.python('result = col.sched.today');
      expect(await rowOf(card)).toMatchObject({ queue: 2, ivl, due: Math.max(due, today) });
    });

    it('of a learning card needs force, and has no changeId', async () => {
      const { cards } = await seedNote(t.anki);
      await study(t.anki, cards, 1);
      expect(await t.fail('setDueDate', { cards, days: '2' })).toContain('learning');
      const change = await t.call('setDueDate', { cards, days: '2', force: true });
      expect([change.changeId, change.warning]).toEqual([undefined, expect.stringContaining('learning')]);
      expect((await cardOf(t.anki, cards[0]!)).queue).toBe(2);
    });
  });

  it('does not leave a card suspended because it cannot bury it again', async () => {
    const { card } = await seedNote(t.anki);
    await t.anki.python(`col.sched.bury_cards([${card}])`);
    expect((await undo(await t.call('suspend', { cards: [card] }))).warning).toContain(`card ${card}`);
    expect((await cardOf(t.anki, card)).queue).toBe(0);
  });

  describe('transfer_cards to Anki', () => {
    it('gives a new copy its schedule at every rollover hour', async () => {
      for (const hour of [23, 0, 4]) {
        await setRollover(hour);
        await studiedInStore(t.store, `carried${hour}x`, 10);
        expect(await t.call('transfer_cards', { to: 'anki', query: `carried${hour}x` })).toMatchObject({
          moved: 1,
        });
        // It keeps its date, and before the rollover Anki's today is still the calendar's yesterday.
        const days = new Date().getHours() < hour ? 11 : 10;
        const [card] = await t.anki.call('findCards', { query: `carried${hour}x prop:due=${days} prop:s>0` });
        expect(await reviewsOf(t.anki, card)).toHaveLength(4);
      }
    });

    it('says in its dry run too that a card which Anki already has cannot take the schedule', async () => {
      const { card_id } = await studiedInStore(t.store, 'twinned', 10);
      await seedNote(t.anki, { fields: { Front: 'twinned', Back: 'back' } });
      const before = await state();
      for (const dry_run of [true, false]) {
        expect(await t.call('transfer_cards', { to: 'anki', query: 'twinned', dry_run })).toMatchObject({
          moved: 0,
          skipped: [{ cardId: card_id, reason: expect.stringContaining('ankimcp setup anki') }],
        });
      }
      expect(await state()).toEqual(before);
    });
  });
});
