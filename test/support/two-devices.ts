import type { Environment } from '../../src/config/settings';
import { eventually, startAnki, target, type TestAnki } from './anki';
import { startSyncServer, SYNC_PASSWORD, type SyncAccount, syncDevice } from './anki/sync-server';
import { turnOnFsrs } from './history';
import { startTestServer, type TestServer } from './server';

const hasWindow = target === 'addon' || target === 'desktop';

/** The collection under test and a phone, on one sync account. Nobody presses Sync on the former. */
export async function startTwoDevices(options: Parameters<typeof startAnki>[0] = {}) {
  const [syncServer, here, phone] = await Promise.all([
    startSyncServer(),
    startAnki(options),
    startAnki({ target: 'connect' }),
  ]);
  const account = syncServer.newAccount();
  await turnOnFsrs(here);
  await here.call('addNote', {
    note: { deckName: 'Default', modelName: 'Basic', fields: { Front: 'first', Back: '' } },
  });
  await syncDevice(here, account, 'upload');
  await syncDevice(phone, account, 'download');
  if (target !== 'engine') await logIn(here, account);

  /** AnkiConnect follows its sync with Anki's own, and the sync server takes one device at a time. */
  const idle = async () => {
    if (!hasWindow) return;
    const isBusy = 'result = bool(mw.progress.busy() or mw.media_syncer.is_syncing())';
    await eventually(async () => expect(await here.python(isBusy)).toBe(false));
  };
  const syncPhone = () => idle().then(() => syncDevice(phone, account));
  const servers: TestServer[] = [];
  return {
    ...{ syncServer, here, phone, idle, syncPhone },
    async startServer(env: Environment = {}) {
      servers.push(await startTestServer({ ...here.env, ...(target === 'engine' && account.env), ...env }));
      return servers.at(-1)!;
    },
    async stopServers() {
      for (const server of servers.splice(0)) await server.stop();
    },
    async onPhone<T>(work: () => Promise<T>) {
      await syncPhone();
      return work().finally(syncPhone);
    },
    /** As the user does in Anki's preferences. */
    setAutomaticSync: (isOn: boolean) => savePreferences(here, isOn),
    /** Adds to both sides what the test is to start from. */
    async share<T>(seed: () => Promise<T>) {
      await idle();
      await syncDevice(here, account);
      const seeded = await seed();
      await syncDevice(here, account);
      await syncPhone();
      return seeded;
    },
    async stop() {
      await this.stopServers();
      await idle();
      await Promise.all([here.stop(), phone.stop()]).finally(syncServer.stop);
    },
  };
}
export type TwoDevices = Awaited<ReturnType<typeof startTwoDevices>>;

async function logIn(anki: TestAnki, account: SyncAccount) {
  const url = `${account.env.ANKI_SYNC_URL}/`;
  const auth = `col.sync_login("${account.user}", "${SYNC_PASSWORD}", "${account.directUrl}")`;
  if (hasWindow) {
    await anki.python(`
      mw.pm.set_custom_sync_url("${url}")
      mw.pm.set_sync_key(${auth}.hkey)
      assert mw.pm.sync_auth().endpoint.startswith("http://127.0.0.1:")`);
    return;
  }
  anki.front.windows.sync = async () => {
    const error = await anki.python(`
      from anki.errors import NetworkError
      auth = ${auth}
      auth.endpoint = "${url}"
      try:
          required = col.sync_collection(auth, False).required
          result = required and f"Sync status {required} not one of [0, 1]"
      except NetworkError as error:
          result = str(error)
      col.models._clear_cache()`);
    if (error) throw new Error(error);
  };
}

const savePreferences = (anki: TestAnki, isAutomatic: boolean) => {
  const autoSync = isAutomatic ? 'True' : 'False';
  if (hasWindow) return anki.python(`mw.pm.profile["autoSync"] = ${autoSync}\nmw.pm.save()`);
  return anki.python(`
    import contextlib, pathlib, pickle, sqlite3
    profile = pathlib.Path(col.path).parent
    data = pickle.dumps({"syncKey": "key", "autoSync": ${autoSync}}, protocol=4)
    with contextlib.closing(sqlite3.connect(profile.parent / "prefs21.db")) as db, db:
        db.execute("create table if not exists profiles (name text primary key, data blob not null)")
        db.execute("replace into profiles values (?, ?)", [profile.name, data])`);
};

/** The name of the deck that each card is in, or null where it or its own deck is gone. */
export const decksOfCards = (anki: TestAnki): Promise<Record<string, string | null>> =>
  anki.python(`
names = {0: "", **{deck.id: deck.name for deck in col.decks.all_names_and_ids()}}
result = {card: names.get(did) if odid in names else None for card, did, odid in col.db.all("select id, did, odid from cards")}`);
