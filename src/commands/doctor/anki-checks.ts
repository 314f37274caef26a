import { isRefusal } from '../../collection';
import { addonFile, type AnkiCollection } from '../../collection/anki';
import { findAddon } from '../../collection/anki/links/addon/discovery';
import { howToInstall } from '../../collection/anki/links/addon/folder';
import { wantsAddon } from '../../collection/anki/links/desktop-link';
import { VERSION } from '../../config/package';
import type { Settings } from '../../config/settings';
import type { AnkiStatus } from '../../features/status';
import { NO_ANKI } from '../../toolkit';
import { installedAddon } from './addon-files';
import { type Check, ok, problem, remark } from './check';

export async function desktopChecks(
  status: AnkiStatus,
  anki: AnkiCollection,
  settings: Settings,
): Promise<Check[]> {
  if (status.problem === NO_ANKI) return [remark('anki', NO_ANKI)];
  if (status.via === 'addon') return addonChecks(status, settings);
  return [...(await connectChecks(status, anki, settings)), await connectLinkCheck(settings)];
}

function addonChecks(
  { addon, address, profile, decks, problem: failure }: AnkiStatus,
  settings: Settings,
): Check[] {
  if (!addon?.version) return [problem('anki', failure ?? 'Anki cannot be reached.')];
  const link = `Our add-on ${addon.version}, in Anki ${addon.anki}`;
  return [
    ok('anki', `Running at ${address}`),
    addon.version === VERSION
      ? ok('link', `${link}. Its file is ${addon.file}`)
      : remark('link', `${link}. To get ${VERSION}, ${howToInstall(settings)}.`),
    failure ? problem('profile', failure) : ok('profile', `"${profile}" is open. Decks: ${decks}`),
  ];
}

async function connectLinkCheck(settings: Settings): Promise<Check> {
  const found = wantsAddon(settings) && (await findAddon(settings));
  if (typeof found === 'string') return remark('link', `AnkiConnect. ${found}`);
  return ok('link', `AnkiConnect, as the settings ask. Our own add-on is ${addonFile(settings)}`);
}

/** The checks stop at the first step that fails, since the later ones depend on it. */
async function connectChecks(status: AnkiStatus, anki: AnkiCollection, settings: Settings): Promise<Check[]> {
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
    if (isRefusal(error, 'badKey')) return [running, problem('key', status.problem)];
    return [problem('anki', status.problem), ...installedAddon(settings)];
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
