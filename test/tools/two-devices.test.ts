import fc from 'fast-check';
import { TIMINGS } from '../../src/anki/links/engine/timings';
import { startAnki, target, type TestAnki } from '../support/anki';
import { startSyncServer, type SyncAccount, syncDevice, type SyncServer } from '../support/anki/sync-server';
import { study, turnOnFsrs } from '../support/history';
import { propertyRuns } from '../support/property';
import { cardOf, seedNote } from '../support/seed';
import { startTestServer, type TestServer } from '../support/server';

// With --collection the server syncs before each write. On the desktop, syncing is Anki's and the user's.
const syncsItself = target === 'engine';
const modelName = 'Basic (and reversed card)';

/** Anki's sync cannot pass on the second deletion of a note, so no note gets one. */
const everDeleted = new Set<number>();

let syncServer: SyncServer, account: SyncAccount, here: TestAnki, phone: TestAnki, t: TestServer;
const sync = () => (syncsItself ? t.call('sync') : syncDevice(here, account));

beforeAll(async () => {
  // So that the order of syncs is the test's own.
  jest.replaceProperty(TIMINGS, 'afterWrite', 3_600_000);
  [syncServer, here, phone] = await Promise.all([
    startSyncServer(),
    startAnki(),
    startAnki({ target: 'connect' }),
  ]);
  account = syncServer.newAccount();
  await turnOnFsrs(here);
  for (let n = 0; n < 3; n++) await study(here, (await seedNote(here, { model: modelName })).cards);
  await syncDevice(here, account, 'upload');
  await syncDevice(phone, account, 'download');
  t = await startTestServer({ ...here.env, ...(syncsItself && account.env) });
});
afterAll(async () => {
  await t.stop();
  await Promise.all([here.stop(), phone.stop(), syncServer.stop()]);
});

async function onPhone(work: () => Promise<unknown>) {
  await syncDevice(phone, account);
  await work();
  await syncDevice(phone, account);
}

(syncsItself ? it : it.skip)('sees what a phone did a moment ago before it undoes or writes', async () => {
  const fields = { Front: 'just added' };
  const { noteId, changeId } = await t.call('addNote', { deckName: 'Default', modelName, fields });
  const [card] = await here.call('findCards', { query: `nid:${noteId}` });
  await sync();
  await onPhone(() => study(phone, [card]));
  expect(await t.fail('undo_change', { change_id: changeId })).toContain(
    'has changed since (reviews, scheduled cards)',
  );

  await onPhone(() => study(phone, [card], 3));
  await t.call('set_flag', { cards: [card], flag: 1 });
  await sync();
  await syncDevice(phone, account);
  expect(await cardOf(phone, card)).toMatchObject({ reps: 2, flags: 1 });
});

(syncsItself ? it : it.skip)('warns before a note is deleted a second time', async () => {
  const { note } = await seedNote(here, { model: modelName });
  const request = { notes: [note], confirmDeletion: true };
  const { changeId, warning } = await t.call('deleteNotes', request);
  await t.call('undo_change', { change_id: changeId });
  const again = await t.call('deleteNotes', { ...request, dry_run: true });
  expect([warning, again.warning]).toEqual([undefined, expect.stringContaining('one-way sync')]);
  everDeleted.add(note);
});

(target === 'connect' || target === 'desktop' ? it.skip : it)(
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

type Subject = { note: number; card: number; random: number };

/** Each gives its arguments, and whether it is meant to write the card, the note's text, or all of the note. */
const CALLS: Record<string, (subject: Subject) => ['card' | 'note' | 'all', object]> = {
  addNote: ({ random }) => [
    'all',
    { deckName: 'Default', modelName, fields: { Front: `added ${random} ${Math.random()}`, Back: 'b' } },
  ],
  deleteNotes: ({ note }) => ['all', { notes: [note], confirmDeletion: true }],
  updateNoteFields: ({ note, random }) => [
    'note',
    { note: { id: note, fields: { Front: `edited ${random}` } } },
  ],
  addTags: ({ note, random }) => ['note', { notes: [note], tags: `t${random % 3}` }],
  changeDeck: ({ card, random }) => ['card', { cards: [card], deck: `Deck ${random % 2}` }],
  set_flag: ({ card, random }) => ['card', { cards: [card], flag: random % 8 }],
  suspend: ({ card }) => ['card', { cards: [card] }],
  unsuspend: ({ card }) => ['card', { cards: [card] }],
  setDueDate: ({ card, random }) => ['card', { cards: [card], days: String(random % 9) }],
  forgetCards: ({ card }) => ['card', { cards: [card] }],
  rate_card: ({ card, random }) => ['card', { card_id: card, rating: 1 + (random % 4) }],
};

/** The phone leaves a mark with each review and edit, which a stale copy would overwrite. */
const marksOn = (anki: TestAnki): Promise<Record<string, { note: number; mark: string }>> =>
  anki.python(`
result = {}
for card in map(col.get_card, col.find_cards("")):
    result[f"card {card.id}"] = {"note": card.nid, "mark": card.custom_data}
    result[f"note {card.nid}"] = {"note": card.nid, "mark": card.note()["Back"]}`);

it('loses no review or edit of another device, whatever is done and undone here', async () => {
  /** The phone's marks that must last. */
  const safe = new Map<string, { note: number; mark: string }>();
  /** What has been written on each side, and not yet seen by the other. Where both have, Anki's merge decides. */
  const [oursUnsynced, theirsUnseen] = [new Set<string>(), new Set<string>()];
  const deleted = new Set<number>();
  const changes: { changeId: string; tool: string; note: number; written: string[] }[] = [];
  let [checked, serial] = [0, 0];

  const pick = async (anki: TestAnki, random: number): Promise<Subject> => {
    const cards = await anki.python(
      'result = col.db.all("select id, nid from cards order by id desc limit 8")',
    );
    const [card, note] = cards[random % cards.length] ?? [1, 1];
    return { card, note, random };
  };
  const synced = () => [oursUnsynced, theirsUnseen].forEach((each) => each.clear());
  const wrote = (keys: string[]) => {
    for (const key of keys) {
      oursUnsynced.add(key);
      if (theirsUnseen.has(key)) safe.delete(key);
    }
  };
  const phoneDid = (key: string, note: number, mark: string) => {
    theirsUnseen.add(key);
    if (oursUnsynced.has(key)) safe.delete(key);
    else safe.set(key, { note, mark });
  };

  const STEPS: Record<string, (random: number) => Promise<void>> = {
    async call(random) {
      const [tool, argsFor] = Object.entries(CALLS)[random % Object.keys(CALLS).length]!;
      const subject = await pick(here, random >> 4);
      const [scope, args] = argsFor(subject);
      if (tool === 'deleteNotes' && everDeleted.has(subject.note)) return;
      const cardsBefore = await here.call('findCards', { query: `nid:${subject.note}` });
      if (syncsItself) synced();
      const result = (await t.raw(tool, args)).structuredContent ?? {};
      const note = tool === 'addNote' ? (result.noteId ?? 1) : subject.note;
      const cards = tool === 'addNote' ? await here.call('findCards', { query: `nid:${note}` }) : cardsBefore;
      const all = [`note ${note}`, ...cards.map((card) => `card ${card}`)];
      const written = { card: [`card ${subject.card}`], note: [`note ${note}`], all }[scope];
      wrote(written);
      if (tool === 'deleteNotes') [deleted, everDeleted].forEach((each) => each.add(note));
      if (result.changeId) changes.push({ changeId: result.changeId, tool, note, written });
    },
    async undo(random) {
      const [change] = changes.splice(-1 - (random % 3), 1);
      if (!change || (change.tool === 'addNote' && everDeleted.has(change.note))) return;
      if (syncsItself) synced();
      if ((await t.raw('undo_change', { change_id: change.changeId })).isError) return;
      wrote(change.written);
      if (change.tool === 'deleteNotes') deleted.delete(change.note);
    },
    review: (random) =>
      onPhone(async () => {
        const { card, note } = await pick(phone, random);
        if (card === 1) return;
        const mark = `{"p":${++serial}}`;
        // Anki's merge can leave a card in a deck that the other side removed, and then cannot study it.
        await phone.python(
          `if not col.decks.get(col.get_card(${card}).did, False): col.set_deck([${card}], 1)`,
        );
        await study(phone, [card], 1 + (random % 4));
        await phone.python(
          `card = col.get_card(${card}); card.custom_data = '${mark}'; col.update_card(card)`,
        );
        phoneDid(`card ${card}`, note, mark);
      }),
    edit: (random) =>
      onPhone(async () => {
        const { note } = await pick(phone, random);
        if (note === 1) return;
        const mark = `from the phone ${++serial}`;
        await phone.call('updateNoteFields', { note: { id: note, fields: { Back: mark } } });
        phoneDid(`note ${note}`, note, mark);
      }),
    async sync() {
      await sync();
      synced();
      const marks = await marksOn(here);
      const wanted = Object.fromEntries([...safe].filter(([, { note }]) => !deleted.has(note)));
      expect(marks).toMatchObject(wanted);
      checked += Object.keys(wanted).length;
    },
  };

  const name = fc.constantFrom('call', 'call', 'call', 'undo', 'undo', 'review', 'review', 'edit', 'sync');
  const steps = fc.array(fc.tuple(name, fc.noBias(fc.nat(2 ** 30))), { minLength: 12, maxLength: 20 });
  const property = fc.asyncProperty(steps, async (sequence) => {
    for (const [step, random] of [...sequence, ['sync', 0] as const]) await STEPS[step]!(random);
  });
  // A failure leaves the collections changed, so a smaller case would not start from the same place.
  await fc.assert(property, { ...propertyRuns(6), endOnFailure: true });
  expect(checked).toBeGreaterThan(0);
}, 3_600_000);
