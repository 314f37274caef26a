import { type AnkiClient, isAnkiError } from '../../anki';
import type { Settings } from '../../config/settings';
import type { AnkiStatus } from '../../features/status';
import { installedAddon } from './addon-files';
import { type Check, ok, problem, remark } from './check';

/** The checks stop at the first step that fails, since the later ones depend on it. */
export async function desktopChecks(
  status: AnkiStatus,
  anki: AnkiClient,
  settings: Settings,
): Promise<Check[]> {
  const running = ok('anki', `Running at ${status.address}`);
  const key = ok('key', settings.ankiConnectKey ? 'Accepted' : 'None is needed');
  const addon = (version?: number): Check => ok('add-on', `AnkiConnect, API version ${version}`);
  if (status.problem === undefined) {
    const profile = status.profile ? `"${status.profile}" is open` : 'Open';
    return [running, addon(status.apiVersion), key, ok('profile', `${profile}. Decks: ${status.decks}`)];
  }

  try {
    // The add-on answers this without a profile, so it tells the causes apart.
    return [running, addon(await anki.call('version')), key, problem('profile', status.problem)];
  } catch (error) {
    if (isAnkiError(error, 'badKey')) return [running, problem('key', status.problem)];
    return [problem('anki', status.problem), ...installedAddon(new URL(settings.ankiConnectUrl))];
  }
}

export function collectionChecks({ address, engine, decks, problem: failure }: AnkiStatus): Check[] {
  if (!engine) return [problem('collection', failure ?? `${address} could not be opened.`)];
  return [
    ok('engine', `Anki ${engine.version}, on Python ${engine.python}`),
    ok('collection', `${address}. Decks: ${decks}. Backups: ${engine.backups}`),
    syncCheck(engine.sync),
  ];
}

function syncCheck(sync: NonNullable<AnkiStatus['engine']>['sync']): Check {
  if (!sync) return remark('sync', 'Off. To sync, set ANKI_SYNC_URL, ANKI_SYNC_USER and ANKI_SYNC_PASSWORD.');
  if (sync.problem) return problem('sync', sync.problem);
  if (sync.lastSynced) return ok('sync', `${sync.server}, last synced ${sync.lastSynced}`);
  return remark('sync', `${sync.server} has not been synced with yet. Ask your assistant to sync.`);
}
