import { join } from 'node:path';
import { z } from 'zod';
import type { Settings } from '../../../../config/settings';
import { AddonLink, listener } from './addon-link';
import { AddonFolder, ankiBases, howToInstall } from './folder';

/** The same number as in python/ankimcp/addon/state_file.py. */
export const PROTOCOL = 2;

const stateFile = z.looseObject({ protocol: z.number(), problem: z.string().optional() });

/** The running add-on, or else why there is none and what to do. */
export async function findAddon(settings: Settings, known?: AddonLink): Promise<AddonLink | string> {
  const folders = ankiBases(settings)
    .map((base) => new AddonFolder(base))
    .filter(({ version }) => version);
  const reasons: string[] = [];
  for (const folder of folders) {
    const found = await reach(folder, settings, known);
    if (found instanceof AddonLink) return found;
    reasons.push(found);
  }
  return reasons[0] ?? `The ankimcp add-on is not installed. To get it, ${howToInstall(settings)}.`;
}

async function reach(
  folder: AddonFolder,
  settings: Settings,
  known?: AddonLink,
): Promise<AddonLink | string> {
  const state = folder.read(stateFile, 'user_files', 'link.json');
  const running = listener.safeParse(state).data;
  if (running && state?.protocol === PROTOCOL) {
    const link =
      known?.listener.token === running.token
        ? known
        : new AddonLink(running, join(folder.path, 'user_files'));
    const greeting = await link.greet(settings.ankiTimeoutMs);
    // A slow Anki is still the same Anki.
    if (greeting === 'answers' || (greeting === 'silent' && link === known)) return link;
  }
  if (folder.meta.disabled) {
    return 'The ankimcp add-on is turned off. Enable it in Tools > Add-ons, and restart Anki.';
  }
  if (state?.problem) return `${state.problem}.`;
  if (state && state.protocol < PROTOCOL) {
    return `The ankimcp add-on is too old for this server. To update it, ${howToInstall(settings)}.`;
  }
  if (state && state.protocol > PROTOCOL) {
    return `The ankimcp add-on (${folder.version}) is too new for this server. Update ankimcp.`;
  }
  return 'The ankimcp add-on is installed, but not running. Open Anki, or restart it if it is open.';
}
