import { eventually, startAnki, target } from '../support/anki';
import { Front } from '../support/anki/front';
import { tempFolder } from '../support/folders';
import { collectionState, study } from '../support/history';
import { seedNote } from '../support/seed';
import { startTestServer, useAnki } from '../support/server';

const t = useAnki();
const withFront = target === 'connect' ? it : it.skip;
const stops: (() => Promise<void>)[] = [];
afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});
async function serve(env: object) {
  const server = await startTestServer({ ...t.anki.env, ...env });
  stops.push(server.stop);
  return server;
}

it('goes on in the deck of the rated card, though another deck was looked at since', async () => {
  for (const deck of ['Zoo', 'Zoo', 'Art']) await seedNote(t.anki, { deck });
  const { card } = await t.call('next_card', { deck_name: 'Zoo' });
  await t.call('next_card', { deck_name: 'Art' });
  expect(
    (await t.call('rate_card', { card_id: card.cardId, rating: 4, next: true })).next.card.deckName,
  ).toBe('Zoo');
});

it('lets two servers with one home import the same rows once', async () => {
  const ANKIMCP_HOME = tempFolder();
  const servers = [await serve({ ANKIMCP_HOME }), await serve({ ANKIMCP_HOME })];
  const text = Array.from({ length: 120 }, (_, n) => `shared ${n},back`).join('\n');
  const reports = await Promise.all(
    servers.map(({ call }) => call('import_notes', { text, deck_name: 'Shared' })),
  );
  expect(reports.map(({ created }) => created).sort()).toEqual([0, 120]);
  expect(await t.anki.call('findNotes', { query: 'deck:Shared' })).toHaveLength(120);
});

withFront('studies the store while Anki is syncing', async () => {
  const { card_id: card } = await t.call('add_card', { front: 'q', back: 'a' });
  let finishSync: (() => void) | undefined;
  t.anki.front.stub('sync', () => new Promise((resolve) => (finishSync = () => resolve(null))));
  const syncing = t.call('sync');
  await eventually(() => expect(finishSync).toBeDefined());

  const turned = await t.call('study_view', { request: { action: 'answer', source: 'store', card } });
  const rated = await t.call('study_view', {
    request: { action: 'rate', source: 'store', card, reps: 0, grade: 3 },
  });
  expect([turned.side.text, rated.recorded]).toEqual(['a', true]);
  finishSync!();
  await syncing;
  t.anki.front.reset();
});

withFront('leaves Anki alone with only the store and its history', async () => {
  const { call } = await serve({ TOOLSETS: 'store,history' });
  t.anki.front.reset();
  expect((await call('server_status')).anki).toBeUndefined();
  expect(t.anki.front.requests).toEqual([]);
});

withFront('undoes a due date on another link than the one that set it', async () => {
  const anki = await startAnki({ target: 'engine' });
  stops.push(anki.stop);
  const front = new Front(anki, 'old');
  await front.start();
  stops.push(() => front.stop());
  const ANKIMCP_HOME = tempFolder();
  const links = [
    await serve({ ANKIMCP_HOME, ...anki.env }),
    await serve({ ANKIMCP_HOME, ANKI_CONNECT_URL: front.url }),
  ];
  const [fresh, studied] = [await seedNote(anki), await seedNote(anki)];
  await study(anki, studied.cards);
  const before = await collectionState(anki);
  for (const [setter, undoer] of [links, links.toReversed()]) {
    const { changeId } = await setter!.call('setDueDate', { cards: [fresh.card, studied.card], days: '9!' });
    await undoer!.call('undo_change', { change_id: changeId });
    expect(await collectionState(anki)).toEqual(before);
  }
});
