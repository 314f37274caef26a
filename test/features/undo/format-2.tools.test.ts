import { onOwnActions, startAnki, type TestAnki } from '../../support/anki';
import { thingsIn, unpackFixture } from '../../support/journal-fixture';
import { startTestServer, type TestServer } from '../../support/server';

// The tests run in order, on one collection. Some of its changes are beyond AnkiConnect.
(onOwnActions ? describe : describe.skip)('a journal of format 2, as its release wrote it', () => {
  const fixture = unpackFixture(2, 'engine');
  const newestFirst = Object.entries(fixture.changes).reverse();
  let anki: TestAnki;
  let server: TestServer;

  beforeAll(async () => {
    anki = await startAnki({ collection: fixture.collection });
    fixture.moveTo(await anki.call('getMediaDirPath'));
    server = await startTestServer({ ...anki.env, ANKIMCP_HOME: fixture.home, ANKIMCP_JOURNAL_DAYS: '3650' });
  });
  afterAll(async () => {
    await server?.stop();
    await anki?.stop();
  });

  it('lists every change in its own words', async () => {
    const { changes } = await server.call('list_changes', { limit: 500 });
    expect(changes).toMatchObject(newestFirst.map(([, { changeId, summary }]) => ({ changeId, summary })));
  });

  it.each(newestFirst)('undoes, and moves nothing else: %s', async (_, { changeId, was }) => {
    const wanted = Object.entries({ ...(await thingsIn(anki, fixture.store)), ...was });
    await server.call('undo_change', { change_id: changeId });
    expect(await thingsIn(anki, fixture.store)).toEqual(
      Object.fromEntries(wanted.filter(([, thing]) => thing !== null)),
    );
  });
});
