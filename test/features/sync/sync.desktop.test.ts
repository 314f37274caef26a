import { eventually, venvPython } from '../../support/anki';
import {
  startSyncServer,
  SYNC_PASSWORD,
  type SyncAccount,
  syncDevice,
  type SyncServer,
} from '../../support/anki/sync-server';
import { overTunnel } from '../../support/remote/processes';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { startTestServer, useAnki } from '../../support/server';

const t = useAnki();
let syncServer: SyncServer;
let account: SyncAccount;
let seeded: Awaited<ReturnType<typeof seedNote>>;

const logIn = (key: string) =>
  t.anki.python(`
    mw.pm.set_custom_sync_url("${account.env.ANKI_SYNC_URL}/")
    mw.pm.set_sync_key(${key})
    assert mw.pm.sync_auth().endpoint.startswith("http://127.0.0.1:")`);
const rightKey = () => `col.sync_login("${account.user}", "${SYNC_PASSWORD}", "${account.directUrl}").hkey`;

/** The add-on follows its sync with Anki's own, in the background. */
async function syncDesktop() {
  await t.call('sync');
  await eventually(async () =>
    expect(await t.anki.python('result = bool(mw.progress.busy() or mw.media_syncer.is_syncing())')).toBe(
      false,
    ),
  );
}

beforeAll(async () => {
  syncServer = await startSyncServer();
  account = syncServer.newAccount();
  seeded = await seedNote(t.anki, { deck: 'Spanish', fields: { Front: 'gato', Back: 'cat' } });
});
afterAll(() => syncServer.stop());

it('asks for a login when Anki has a key that the server refuses', async () => {
  await logIn('"stale"');
  expect(await t.fail('sync')).toContain('press Sync in Anki and log in');
});

it('leaves a one-way sync to the user', async () => {
  await logIn(rightKey());
  expect(await t.fail('sync')).toMatch(/nothing was synced.*Upload .* loses .* Download .* loses/);
  expect(await t.anki.python('result = bool(col.schema_changed())')).toBe(true);
});

it('says when the sync server cannot be reached', async () => {
  syncServer.break('/');
  expect(await t.fail('sync').finally(syncServer.mend)).toContain('could not reach its sync server');
});

it('shows a review made through the tunnel with --collection, and an edit goes back', async () => {
  await syncDevice(t.anki, account, 'upload');
  const phone = await overTunnel({ ...account.env, ANKI_COLLECTION: 'true', ANKI_PYTHON: venvPython });
  try {
    const { card } = await phone.call('next_card', { deck_name: 'Spanish' });
    expect(card).toMatchObject({ cardId: seeded.card, front: 'gato' });
    await phone.call('rate_card', { card_id: card.cardId, rating: 4 });
    await phone.call('sync');

    await syncDesktop();
    expect(await cardOf(t.anki, seeded.card)).toMatchObject({ reps: 1, type: 2 });
    const history = (await t.anki.call('getReviewsOfCards', { cards: [seeded.card] }))[seeded.card];
    expect(history).toMatchObject([{ ease: 4 }]);
    expect(history[0].time).toBeGreaterThan(0);

    await t.anki.call('updateNoteFields', { note: { id: seeded.note, fields: { Back: 'a cat' } } });
    await syncDesktop();
    await phone.call('sync');
    const { notes } = await phone.call('notesInfo', { notes: [seeded.note] });
    expect(notes[0].fields).toEqual((await noteOf(t.anki, seeded.note)).fields);
    expect(notes[0].fields.Back.value).toBe('a cat');
  } finally {
    await phone.stop();
  }
});

it("refuses --collection on the desktop's own file after a backup has dropped its lock", async () => {
  const file = await t.anki.python(`
    col.create_backup(backup_folder=mw.pm.backupFolder(), force=True, wait_for_completion=True)
    result = col.path`);
  const server = await startTestServer({ ANKI_COLLECTION: file, ANKI_PYTHON: venvPython });
  expect(await server.fail('listDecks').finally(server.stop)).toContain('is open in Anki');
});
