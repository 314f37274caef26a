import { beyondRewrite, eventually, startAnki, onOwnActions, type TestAnki } from '../../support/anki';
import { type Things, thingsIn, unpackFixture } from '../../support/journal-fixture';
import { startTestServer, type TestServer } from '../../support/server';

// Journal format 1, as the release that had it wrote it. The tests run in order, on one collection.

const fixture = unpackFixture(1, onOwnActions ? 'engine' : 'connect');
const { changes, strays } = fixture;
let anki: TestAnki;
let server: TestServer;
let asLeft: Things;

const things = () => thingsIn(anki, fixture.store);
const named = (name: string) => ({ change_id: changes[name]!.changeId });
const listed = async () => (await server.call('list_changes', { limit: 500 })).changes;
const entryOf = async (name: string) =>
  (await listed()).find(({ changeId }) => changeId === changes[name]!.changeId);
const temporaryDecks = (all: Things) => Object.keys(all).filter((key) => key.includes('ankimcp-temporary'));

/** What the change altered is as it was before it, and nothing else has moved. */
async function expectUndone(name: string, force?: boolean) {
  const wanted = Object.entries({ ...(await things()), ...changes[name]!.was });
  const { changeId, warning } = await server.call('undo_change', { ...named(name), force });
  if (beyondRewrite && name.endsWith('card reset')) {
    expect(warning).toContain('could not give 1 card FSRS memory');
    for (const entry of wanted.filter(([key]) => key in changes[name]!.was))
      entry[1] = { ...entry[1], memory: [null, null] };
  }
  expect(await things()).toEqual(Object.fromEntries(wanted.filter(([, thing]) => thing !== null)));
  expect((await entryOf(name)).undoneBy).toBe(changeId);
}

beforeAll(async () => {
  anki = await startAnki({ collection: fixture.collection });
  fixture.moveTo(await anki.call('getMediaDirPath'));
  asLeft = await things();
  server = await startTestServer({ ...anki.env, ANKIMCP_HOME: fixture.home, ANKIMCP_JOURNAL_DAYS: '3650' });
});
afterAll(async () => {
  await server?.stop();
  await anki?.stop();
});

it('sends home the cards that a crash left in a temporary deck', async () => {
  for (const card of Object.keys(strays)) expect(asLeft[card].deck).toContain('ankimcp-temporary');
  await eventually(async () => expect(temporaryDecks(await things())).toEqual([]));
  expect(await things()).toMatchObject(strays);
});

it('lists every change in its own words, newest first', async () => {
  const newestFirst = Object.values(changes)
    .map(({ changeId, summary }) => ({ changeId, summary }))
    .reverse();
  const ids = newestFirst.map(({ changeId }) => changeId);
  expect((await listed()).filter(({ changeId }) => ids.includes(changeId))).toMatchObject(newestFirst);
});

const unfinished = Object.keys(changes).filter((name) => name.startsWith('unfinished'));

it.each(unfinished)('undoes only with force: %s', async (name) => {
  expect((await entryOf(name)).warning).toContain('was not recorded');
  expect(await server.fail('undo_change', named(name))).toContain('force');
  await expectUndone(name, true);
});

it('knows that a change was undone, and can undo the undo', async () => {
  expect((await entryOf('deletion that was undone')).undoneBy).toBe(changes.undo!.changeId);
  expect(await server.fail('undo_change', named('deletion that was undone'))).toContain(
    'already been undone',
  );
  await expectUndone('undo');
  await expectUndone('deletion that was undone');
});

it('adds anew a deleted note that was kept only as a description', async () => {
  const name = 'note deleted without a package';
  const oneOf = (all: Things, noun: string) => Object.entries(all).find(([key]) => key.startsWith(noun))![1];
  const { type, tags, fields } = oneOf(changes[name]!.was, 'note');
  const { deck, due, ivl, queue, reps } = oneOf(changes[name]!.was, 'card');
  const before = await things();

  expect((await server.call('undo_change', named(name))).warning).toContain('new ids');
  const after = await things();
  const added = Object.entries(after).flatMap(([key, thing]) => (key in before ? [] : [thing]));
  expect(added).toMatchObject([
    { type, tags, fields },
    { deck, due, ivl, queue, reps },
  ]);
  expect(after).toMatchObject(before);
});

const testedAbove = [...unfinished, 'deletion that was undone', 'undo', 'note deleted without a package'];
const others = Object.keys(changes).filter((name) => !testedAbove.includes(name));

it.each(others.reverse())('undoes: %s', (name) => expectUndone(name));
