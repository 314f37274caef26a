import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TIMINGS } from '../../../../src/collection/anki/links/engine/timings';
import { SYNC_TIMINGS } from '../../../../src/collection/anki/sync/timings';
import { addon, beyondRewrite, eventually, target } from '../../../support/anki';
import { lendToFilteredDeck, study } from '../../../support/history';
import { cardOf, noteOf, seedNote } from '../../../support/seed';
import type { TestServer } from '../../../support/server';
import { decksOfCards, startTwoDevices, type TwoDevices } from '../../../support/two-devices';
import { editorIn, undoState } from '../../../support/windows';

const describeIf = (applies: boolean) => (applies ? describe : describe.skip);

let d: TwoDevices, t: TestServer;
let serial = 0;

beforeAll(async () => void (d = await startTwoDevices()));
beforeEach(async () => {
  // So that the order of syncs is the test's own.
  jest.replaceProperty(TIMINGS, 'afterWrite', 3_600_000);
  t = await d.startServer();
});
afterEach(async () => {
  d.syncServer.mend();
  await d.stopServers();
  jest.restoreAllMocks();
});
afterAll(() => d.stop());

/** A deck of its own, with cards in review, that both devices have. */
const sharedDeck = (size = 1) =>
  d.share(async () => {
    const deck = `Shared${++serial}`;
    const seeded: Awaited<ReturnType<typeof seedNote>>[] = [];
    while (seeded.length < size) seeded.push(await seedNote(d.here, { deck }));
    const cards = seeded.map(({ card }) => card);
    await study(d.here, cards);
    await d.here.call('setDueDate', { cards, days: '0' });
    return { ...seeded[0]!, deck, cards };
  });

/** A few seconds ago, so that a stale write here would be the later one, and win. */
const lapseOnPhone = (cards: number[]) =>
  d.onPhone(async () => {
    await study(d.phone, cards, 1);
    await d.phone.python('col.db.execute("update cards set mod = mod - 5 where usn = -1")');
  });
const lapsesOf = async (cards: number[], anki = d.here) =>
  (await anki.call('cardsInfo', { cards })).map(({ lapses }) => lapses);
const addOnPhone = (deck: string) => seedNote(d.phone, { deck }).then(({ card }) => card);

async function syncBoth() {
  await d.idle();
  await t.call('sync');
  await d.syncPhone();
}

describe("a phone's lapses", () => {
  it.each<[string, object]>([
    ['suspend', {}],
    beyondRewrite
      ? ['setDueDate', { days: '3', force: true }]
      : ['reschedule_cards', { goal: 'spread', days: 5 }],
    ['changeDeck', { deck: 'Elsewhere' }],
  ])('outlast %s by search', async (tool, args) => {
    const { deck, cards } = await sharedDeck(10);
    await t.call('listDecks');
    await lapseOnPhone(cards);
    await t.call(tool, { query: `deck:${deck}`, ...args });
    await syncBoth();
    expect([await lapsesOf(cards), await lapsesOf(cards, d.phone)]).toEqual(Array(2).fill(Array(10).fill(1)));
  });

  it('are seen by a dry run', async () => {
    const { deck, cards } = await sharedDeck(2);
    await t.call('listDecks');
    await lapseOnPhone([cards[0]!]);
    const preview = await t.call('changeDeck', {
      query: `deck:${deck} prop:lapses=1`,
      deck: 'X',
      dry_run: true,
    });
    expect(preview.cardsAffected).toBe(1);
  });

  it('are seen at the start of a sitting and by its first rating, but not waited for by the next', async () => {
    const { deck, cards } = await sharedDeck(4);
    await t.call('listDecks');
    await lapseOnPhone([cards[0]!]);
    expect((await t.call('next_card', { deck_name: deck })).remaining.review).toBe(3);

    await lapseOnPhone([cards[1]!]);
    await t.call('rate_card', { card_id: cards[1], rating: 3 });
    expect(await lapsesOf([cards[1]!])).toEqual([1]);

    await lapseOnPhone([cards[2]!]);
    await t.call('rate_card', { card_id: cards[3], rating: 3, next: true });
    expect(await lapsesOf([cards[2]!])).toEqual([0]);

    jest.replaceProperty(SYNC_TIMINGS, 'pause', 0);
    await t.call('rate_card', { card_id: cards[2], rating: 3 });
    expect(await lapsesOf([cards[2]!])).toEqual([1]);
  });
});

it("keeps a phone's edit of a note that gets a tag here", async () => {
  const { note } = await sharedDeck();
  await t.call('listDecks');
  await d.onPhone(() => d.phone.call('updateNoteFields', { note: { id: note, fields: { Back: 'theirs' } } }));
  await t.call('addTags', { notes: [note], tags: 'ours' });
  await syncBoth();
  expect(await noteOf(d.phone, note)).toMatchObject({
    tags: ['ours'],
    fields: { Back: { value: 'theirs' } },
  });
});

it('goes ahead offline, and says so', async () => {
  const { card } = await sharedDeck();
  await d.idle();
  void d.syncServer.break('/');
  const { notice } = await t.call('suspend', { cards: [card] });
  expect(notice).toMatch(/not in sync with their other devices.* sync server/);
  expect((await cardOf(d.here, card)).queue).toBe(-1);
  d.syncServer.mend();
  expect((await t.call('unsuspend', { cards: [card] })).notice).toBeUndefined();
});

describe('a card that a phone adds to a deck that is removed here', () => {
  /** Each makes a deck that both devices have, and gives the call that removes it. */
  const REMOVALS: Record<string, (deck: string) => Promise<[string, object]>> = {
    'a merge': async (deck) => {
      await d.share(() => seedNote(d.here, { deck }));
      return ['rename_deck', { deck_name: deck, to: 'Default', merge: true }];
    },
    'clearing empty decks': async (deck) => {
      await d.share(() => d.here.call('createDeck', { deck }));
      return ['clean_collection', { kinds: ['empty_decks'] }];
    },
    'the undo of its creation': async (deck) => {
      const { changeId } = await t.call('createDeck', { deckName: deck });
      await syncBoth();
      return ['undo_change', { change_id: changeId }];
    },
  };

  it.each(Object.keys(REMOVALS))('keeps a deck through %s', async (how) => {
    const deck = `Early${++serial}`;
    const removal = await REMOVALS[how]!(deck);
    const card = await d.onPhone(() => addOnPhone(deck));
    await t.raw(...removal);
    expect((await decksOfCards(d.here))[card]).toBe(how === 'a merge' ? 'Default' : deck);
  });

  it.each(Object.keys(REMOVALS))('gets its deck back when the phone syncs only after %s', async (how) => {
    const deck = `Late${++serial}`;
    const removal = await REMOVALS[how]!(deck);
    const card = await addOnPhone(deck);
    await t.call(...removal);
    await syncBoth();
    expect((await decksOfCards(d.phone))[card]).toBeNull();

    const restarted = await d.startServer({ ANKIMCP_HOME: t.settings.home });
    expect((await restarted.call('sync')).notice).toContain(`1 card with no deck, now in "${deck}"`);
    await d.syncPhone();
    for (const anki of [d.here, d.phone]) expect((await decksOfCards(anki))[card]).toBe(deck);
  });

  it('gets it back at the next write too, after delete_deck', async () => {
    const { deck } = await sharedDeck();
    const card = await addOnPhone(deck);
    await t.call('delete_deck', { deck_name: deck, confirmDeletion: true });
    await d.syncPhone();
    await t.call('clean_collection', { kinds: ['empty_decks'] });
    expect((await decksOfCards(d.here))[card]).toBe(deck);
  });

  it.each([
    [1, 'From format 1'],
    [2, 'Default'],
  ])('with deck names in format %i, goes to %s, and a newer file stays', async (version, deck) => {
    const { card } = await sharedDeck();
    await t.call('sync');
    await d.idle();
    const file = join(t.settings.home, 'deck-names.json');
    writeFileSync(file, `{"version":${version},"names":{"4242":"From format 1"}}`);
    await d.here.python(`col.db.execute("update cards set did = 4242 where id = ${card}")`);
    await t.call('sync');
    expect((await decksOfCards(d.here))[card]).toBe(deck);
    expect(JSON.parse(readFileSync(file, 'utf8')).version).toBe(version);
  });

  it('sends a card home whose filtered deck is gone, and houses one whose own deck is', async () => {
    const [first, second] = [await sharedDeck(), await sharedDeck()];
    await t.call('sync');
    await d.idle();
    await lendToFilteredDeck(d.here, 'Gone', [first.card]);
    await lendToFilteredDeck(d.here, 'Stays', [second.card]);
    await d.here.python(`
      col.db.execute("update cards set did = 12345 where id = ${first.card}")
      col.db.execute("update cards set odid = 54321 where id = ${second.card}")`);
    expect((await t.call('check_collection')).findings.homeless_cards.count).toBe(2);
    await t.call('sync');
    expect(await decksOfCards(d.here)).toMatchObject({ [first.card]: first.deck, [second.card]: 'Default' });
  });
});

describeIf(target !== 'engine')('on the desktop', () => {
  afterEach(() => d.setAutomaticSync(true));

  it('refuses a write until sync is called, where automatic sync is off', async () => {
    const { deck, card } = await sharedDeck();
    await d.setAutomaticSync(false);
    await lapseOnPhone([card]);
    for (const dry_run of [true, false])
      expect(await t.fail('suspend', { cards: [card], dry_run })).toMatch(/automatic sync is off.*all sync/);
    expect((await t.call('next_card', { deck_name: deck })).notice).toContain('automatic sync is off');
    expect(await t.fail('rate_card', { card_id: card, rating: 3 })).toContain('automatic sync is off');
    await t.call('addNote', { deckName: deck, modelName: 'Basic', fields: { Front: 'replaces nothing' } });
    expect(await cardOf(d.here, card)).toMatchObject({ lapses: 0, queue: 2 });

    await t.call('sync');
    await d.idle();
    await t.call('suspend', { cards: [card] });
    expect(await cardOf(d.here, card)).toMatchObject({ lapses: 1, queue: -1 });
  });

  it('does not sync with ANKI_SYNC_FIRST=false', async () => {
    const { card } = await sharedDeck();
    await lapseOnPhone([card]);
    await (await d.startServer({ ANKI_SYNC_FIRST: 'false' })).call('suspend', { cards: [card] });
    expect(await cardOf(d.here, card)).toMatchObject({ lapses: 0, queue: -1 });
  });
});

describeIf(target === 'addon')('with our add-on', () => {
  afterEach(() => d.setAutomaticSync(true));

  it.each([true, false])(
    'leaves Undo alone while the server has nothing new (automatic: %s)',
    async (isOn) => {
      const { card } = await sharedDeck();
      await t.call('sync');
      await d.setAutomaticSync(isOn);
      const { changeId } = await t.call('rate_card', { card_id: card, rating: 1 });
      const before = await undoState(d.here);
      await t.call('suspend', { cards: [card], dry_run: true });
      expect(await undoState(d.here)).toEqual(before);
      // A rating that had been synced would stay in the log.
      expect((await t.call('undo_change', { change_id: changeId })).warning).toBeUndefined();
    },
  );

  it("shows a phone's edit in an open editor, which does not save over it", async () => {
    const { note } = await sharedDeck();
    await t.call('guiEditNote', { note });
    const editor = editorIn(d.here, 'Browser');
    await editor.putCursorIn(1);
    await d.onPhone(() =>
      d.phone.call('updateNoteFields', { note: { id: note, fields: { Back: 'theirs' } } }),
    );
    await t.call('updateNoteFields', { note: { id: note, fields: { Front: 'ours' } } });
    await eventually(async () => expect(await editor.shown()).toEqual(['ours', 'theirs']));
    await editor.close();
    await syncBoth();
    expect((await noteOf(d.phone, note)).fields).toMatchObject({
      Front: { value: 'ours' },
      Back: { value: 'theirs' },
    });
  });
});

describeIf(addon === 'nov')("with AnkiConnect's rewrite, which cannot sync beside an editor", () => {
  afterEach(() => void (d.here.front.windows.editing = undefined));

  it('refuses a write, unless it has synced lately', async () => {
    const { card } = await sharedDeck();
    await d.setAutomaticSync(true);
    d.here.front.windows.editing = 'Basic';
    expect(await t.fail('suspend', { cards: [card] })).toContain('Close those windows');
    d.here.front.windows.editing = undefined;
    await t.call('suspend', { cards: [card] });
    d.here.front.windows.editing = 'Basic';
    expect((await t.call('unsuspend', { cards: [card] })).notice).toContain('window is open');
  });
});

// Last, since the two devices cannot merge afterwards.
it('goes ahead when a one-way sync is needed, says so, and chooses no side', async () => {
  const { card, cards } = await sharedDeck();
  await t.call('listDecks');
  await lapseOnPhone(cards);
  await d.here.python('col.mod_schema(check=False)');
  expect((await t.call('suspend', { cards })).notice).toContain('one-way sync');
  expect(await cardOf(d.here, card)).toMatchObject({ lapses: 0, queue: -1 });
  await d.syncPhone();
  expect(await cardOf(d.phone, card)).toMatchObject({ lapses: 1 });
});
