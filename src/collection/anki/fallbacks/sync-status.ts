import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Sqlite } from '../../apkg/sqlite';
import type { SyncStatus } from '../actions/sync';
import type { Anki } from '../actions/vocabulary';

// AnkiConnect can only sync, and says nothing of the server or of the user's preferences. Those lie two folders
// above the media, as a Python pickle for each profile, in which a value follows its key and one more byte.
const PICKLED = { afterKey: '\x94', false: '\x89', text: '\x8c' };

type Preferences = Omit<SyncStatus, 'server'>;
const ANKIS_DEFAULTS: Preferences = { isAutomatic: true, isLoggedIn: false };

export async function syncStatus(anki: Anki): Promise<SyncStatus | null> {
  const [profile, media] = await Promise.all([anki.call('getActiveProfile'), anki.call('getMediaDirPath')]);

  // Anki may be on another computer.
  const saved = await preferencesOf(profile, join(media, '..', '..')).catch(() => ANKIS_DEFAULTS);
  // Anki may save a login only as it closes, so a sync is the way to find out, where one is allowed.
  return saved.isAutomatic || saved.isLoggedIn ? { server: 'unknown', ...saved } : null;
}

async function preferencesOf(profile: string | null, base: string): Promise<Preferences> {
  const database = await Sqlite.open(await readFile(join(base, 'prefs21.db')));
  try {
    const [row] = database.all<{ data: Uint8Array }>('select data from profiles where name = ?', profile);
    const pickle = Buffer.from(row?.data ?? []);
    const has = (key: string, value: string): boolean =>
      pickle.includes(key + PICKLED.afterKey + value, 'latin1');
    return { isAutomatic: !has('autoSync', PICKLED.false), isLoggedIn: has('syncKey', PICKLED.text) };
  } finally {
    database.close();
  }
}
