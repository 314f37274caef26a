import fc from 'fast-check';
import { TIMINGS } from '../../../../src/collection/anki/links/engine/timings';
import { SYNC_TIMINGS } from '../../../../src/collection/anki/sync/timings';
import { onOwnActions, type TestAnki } from '../../../support/anki';
import { study } from '../../../support/history';
import { propertyRuns } from '../../../support/property';
import { cardOf, seedNote } from '../../../support/seed';
import type { TestServer } from '../../../support/server';
import { decksOfCards, startTwoDevices, type TwoDevices } from '../../../support/two-devices';

const modelName = 'Basic (and reversed card)';

/** Anki's sync cannot pass on the second deletion of a note, so no note gets one. */
const everDeleted = new Set<number>();

let d: TwoDevices, here: TestAnki, phone: TestAnki, t: TestServer;
const sync = () => d.idle().then(() => t.call('sync'));

beforeAll(async () => {
  // So that the order of syncs is the test's own, and each rating is the first of a sitting.
  jest.replaceProperty(TIMINGS, 'afterWrite', 3_600_000);
  jest.replaceProperty(SYNC_TIMINGS, 'pause', 0);
  ({ here, phone } = d = await startTwoDevices());
  await d.share(async () => {
    for (let n = 0; n < 3; n++)
      await study(here, (await seedNote(here, { model: modelName, deck: `Deck${n}` })).cards);
  });
  t = await d.startServer();
});
afterAll(() => d.stop());

it('sees what a phone did a moment ago before it undoes or writes', async () => {
  const fields = { Front: 'just added' };
  const { noteId, changeId } = await t.call('addNote', { deckName: 'Default', modelName, fields });
  const [card] = await here.call('findCards', { query: `nid:${noteId}` });
  await sync();
  await d.onPhone(() => study(phone, [card]));
  expect(await t.fail('undo_change', { change_id: changeId })).toMatch(
    /has changed since \(.*scheduled cards\)/,
  );

  await d.onPhone(() => study(phone, [card], 3));
  await t.call('set_flag', { cards: [card], flag: 1 });
  await sync();
  await d.syncPhone();
  expect(await cardOf(phone, card)).toMatchObject({ reps: 2, flags: 1 });
});

(onOwnActions ? it : it.skip)('warns before a note is deleted a second time', async () => {
  const { note } = await seedNote(here, { model: modelName });
  const request = { notes: [note], confirmDeletion: true };
  const { changeId, warning } = await t.call('deleteNotes', request);
  await sync();
  await t.call('undo_change', { change_id: changeId });
  const again = await t.call('deleteNotes', { ...request, dry_run: true });
  expect([warning, again.warning]).toEqual([undefined, expect.stringContaining('one-way sync')]);
  everDeleted.add(note);
});

(onOwnActions ? it : it.skip)(
  'does not save a card again when an undo has nothing to change in it',
  async () => {
    const [card] = (await seedNote(here, { model: modelName })).cards;
    // The reset leaves the card as it was, and a row in the log that sync then makes permanent.
    const { changeId } = await t.call('forgetCards', { cards: [card] });
    await sync();
    await t.raw('undo_change', { change_id: changeId });
    expect(await here.python(`result = col.get_card(${card}).usn`)).not.toBe(-1);
  },
);

/** A recent card, with its note and deck, and another deck, which may not exist. */
type Subject = { note: number; card: number; deck: string; other: string; query: string; random: number };

const CALLS: Record<string, (subject: Subject) => object> = {
  addNote: ({ deck, random }) => ({
    deckName: deck,
    modelName,
    fields: { Front: `added ${random} ${Math.random()}`, Back: 'b' },
  }),
  deleteNotes: ({ note }) => ({ notes: [note], confirmDeletion: true }),
  updateNoteFields: ({ note, random }) => ({ note: { id: note, fields: { Front: `edited ${random}` } } }),
  rate_card: ({ card, random }) => ({ card_id: card, rating: 1 + (random % 4) }),
  forgetCards: ({ card }) => ({ cards: [card] }),

  update_notes: ({ note, random }) => ({ notes: [{ id: note, fields: { Front: `updated ${random}` } }] }),
  find_replace: ({ query }) => ({ query, field: 'Front', find: 'd', replace: 'd.' }),
  addTags: ({ query, random }) => ({ query, tags: `t${random % 3}` }),
  removeTags: ({ query }) => ({ query, tags: 't0 t1' }),
  replaceTags: ({ random }) => ({ query: 'deck:*', tagToReplace: `t${random % 3}`, replaceWithTag: 't3' }),
  set_flag: ({ query, random }) => ({ query, flag: random % 8 }),
  suspend: ({ query }) => ({ query }),
  unsuspend: () => ({ query: 'is:suspended' }),
  bury_cards: ({ query, random }) => ({ query, unbury: random % 2 === 0 }),
  setDueDate: ({ query, random }) => ({ query, days: String(random % 3) }),
  reschedule_cards: () => ({ query: 'deck:*', goal: 'spread', days: 4 }),
  reposition_cards: ({ query, random }) => ({ query, start: random % 50 }),

  createDeck: ({ other }) => ({ deckName: other }),
  changeDeck: ({ query, other }) => ({ query, deck: other }),
  rename_deck: ({ deck, other }) => ({ deck_name: deck, to: other, merge: true }),
  delete_deck: ({ deck }) => ({ deck_name: deck, confirmDeletion: true }),
  clean_collection: () => ({ kinds: ['empty_decks'] }),
  filtered_deck: ({ query }) => ({ deck_name: 'Filtered', query }),
};

/** The phone leaves a mark with each review, edit and addition, which a stale copy would overwrite. */
const marksOn = (anki: TestAnki): Promise<Record<string, string>> =>
  anki.python(`
result = {}
for card in map(col.get_card, col.find_cards("")):
    result[f"card {card.id}"] = card.custom_data
    result[f"note {card.nid}"] = card.note()["Back"]`);

async function pick(anki: TestAnki, random: number): Promise<Subject> {
  // Anki cannot study a card whose deck is gone.
  const [cards, decks] = await anki.python(`
decks = {deck.id: deck.name for deck in col.decks.all_names_and_ids(include_filtered=False)}
rows = col.db.all("select id, nid, did, odid from cards order by id desc")
cards = [(card, note, decks[odid or did]) for card, note, did, odid in rows if (odid or did) in decks and col.decks.get(did, False)]
result = [cards[:8], list(decks.values())]`);
  const [card, note, home] = cards[random % cards.length] ?? [1, 1, 'Default'];
  // Now and then it is a deck with nothing in it.
  const deck = (random >> 3) % 3 === 0 ? decks[(random >> 5) % decks.length] : home;
  return { card, note, deck, other: `Deck${(random >> 8) % 5}`, query: `deck:${deck}`, random: random >> 11 };
}

it('loses no review, edit or card of another device, whatever is done and undone here', async () => {
  /** The phone's marks that have reached the server, and those that have not. All must last. */
  const [safe, unsent] = [new Map<string, string>(), new Map<string, string>()];
  const changes: { changeId: string; added?: number; deleted: [string, string][] }[] = [];
  const done = new Set<string>();
  let [checked, serial] = [0, 0];

  async function syncPhone() {
    await d.syncPhone();
    for (const [key, mark] of unsent) safe.set(key, mark);
    unsent.clear();
  }

  /** The phone works on a card or note, later than anything that was done to it here, and syncs. */
  async function markOnPhone(random: number, noun: 'card' | 'note', work: (id: number) => Promise<string>) {
    await syncPhone();
    const id = (await pick(phone, random))[noun];
    if (id === 1) return;
    // Anki's merge compares whole seconds. A deletion wins over any work that its device has not seen.
    const isDeleted = await here.python(`
for table in ("cards", "notes"):
    if col.db.scalar(f"select count() from {table} where usn = -1"):
        col.db.execute(f"update {table} set mod = mod - 2 where usn = -1")
result = col.db.scalar("select count() from graves where usn = -1 and oid = ${id}")`);
    const mark = await work(id);
    if (!isDeleted) unsent.set(`${noun} ${id}`, mark);
    await syncPhone();
  }

  async function addOnPhone(random: number) {
    const { deck } = await pick(phone, random);
    const Back = `from the phone ${++serial}`;
    const { note, card } = await seedNote(phone, { deck, fields: { Front: `added ${serial}`, Back } });
    unsent.set(`note ${note}`, Back).set(`card ${card}`, '');
  }

  /** The notes and cards that a search finds on either device. */
  async function namedBy(query: string) {
    const find = (action: string) => Promise.all([here, phone].map((anki) => anki.call(action, { query })));
    const [notes, cards] = [(await find('findNotes')).flat(), (await find('findCards')).flat()];
    return { notes, keys: [...notes.map((id) => `note ${id}`), ...cards.map((id) => `card ${id}`)] };
  }

  const STEPS: Record<string, (random: number) => Promise<void>> = {
    async call(random) {
      const [tool, argsFor] = Object.entries(CALLS)[random % Object.keys(CALLS).length]!;
      const subject = await pick(here, random >> 5);
      const doomed = { deleteNotes: `nid:${subject.note}`, delete_deck: `${subject.query} or -deck:_*` }[
        tool
      ];
      const { notes, keys } = await namedBy(doomed ?? 'nid:0');
      if (notes.some((note) => everDeleted.has(note))) return;
      const { isError, structuredContent: result } = await t.raw(tool, argsFor(subject));
      if (isError) return;
      done.add(tool);
      const left = await marksOn(here);
      const deleted = [...safe].filter(([key]) => keys.includes(key) && !(key in left));
      for (const [key] of deleted) safe.delete(key);
      for (const note of notes) if (!(`note ${note}` in left)) everDeleted.add(note);
      if (result.changeId) changes.push({ changeId: result.changeId, added: result.noteId, deleted });
    },
    async undo(random) {
      const [change] = changes.splice(-1 - (random % 3), 1);
      if (!change || everDeleted.has(change.added!)) return;
      if ((await t.raw('undo_change', { change_id: change.changeId })).isError) return;
      for (const [key, mark] of change.deleted) safe.set(key, mark);
    },
    review: (random) =>
      markOnPhone(random, 'card', async (card) => {
        const mark = `{"p":${++serial}}`;
        await study(phone, [card], 1 + (random % 4));
        await phone.python(
          `card = col.get_card(${card}); card.custom_data = '${mark}'; col.update_card(card)`,
        );
        return mark;
      }),
    edit: (random) =>
      markOnPhone(random, 'note', async (id) => {
        const Back = `from the phone ${++serial}`;
        await phone.call('updateNoteFields', { note: { id, fields: { Back } } });
        return Back;
      }),
    add: (random) =>
      syncPhone()
        .then(() => addOnPhone(random))
        .then(syncPhone),
    addOffline: addOnPhone,
  };

  async function check() {
    await syncPhone();
    await sync();
    await syncPhone();
    for (const anki of [here, phone]) {
      expect(await marksOn(anki)).toMatchObject(Object.fromEntries(safe));
      expect(Object.values(await decksOfCards(anki))).not.toContain(null);
    }
    checked += safe.size;
  }

  const ours = ['call', 'call', 'call', 'call', 'call', 'undo', 'undo'];
  const name = fc.noBias(fc.constantFrom(...ours, 'review', 'review', 'edit', 'add', 'addOffline'));
  const steps = fc.array(fc.tuple(name, fc.noBias(fc.nat(2 ** 30))), { minLength: 12, maxLength: 20 });
  const property = fc.asyncProperty(steps, async (sequence) => {
    for (const [step, random] of sequence) await d.idle().then(() => STEPS[step]!(random));
    await check();
  });
  // A failure leaves the collections changed, so a smaller case would not start from the same place.
  await fc.assert(property, { ...propertyRuns(6), endOnFailure: true });
  expect(checked).toBeGreaterThan(0);
  // Calls may be refused, but a property in which most are would show nothing.
  expect(done.size).toBeGreaterThan(Object.keys(CALLS).length / 3);
}, 3_600_000);
