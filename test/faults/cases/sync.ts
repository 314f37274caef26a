import { target } from '../../support/anki';
import {
  startSyncServer,
  SYNC_PASSWORD,
  type SyncAccount,
  type SyncServer,
} from '../../support/anki/sync-server';
import { tempFolder } from '../../support/folders';
import type { Case } from '../matrix/case';

let server: SyncServer | undefined;
let account: SyncAccount;

export async function startSyncing() {
  server = await startSyncServer();
  account = server.newAccount();
  return target === 'engine' ? account.env : {};
}

export const stopSyncing = () => server?.stop();

export const SYNC: Case[] = [
  {
    name: 'sync',
    // A phone has rated one card and synced, and another card has been rated here.
    async args({ basic, cloze }, { anki }) {
      await anki.python(`
import person
auth = col.sync_login("${account.user}", "${SYNC_PASSWORD}", "${account.directUrl}")
if "mw" in globals():
    mw.pm.set_custom_sync_url("${account.directUrl}")
    mw.pm.set_sync_key(auth.hkey)
    mw.pm.profile["syncMedia"] = False
person.rate_on_phone(col, auth, ${JSON.stringify(tempFolder())}, ${basic.cards[0]})
person.answer(col, ${cloze.cards[0]}, 3)`);
      return {};
    },
  },
];
