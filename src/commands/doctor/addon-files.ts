import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { AddonFolder, ankiBases } from '../../collection/anki/links/addon/folder';
import { ADDON_CODE } from '../../collection/anki/links/connect/post';
import { wantsAddon } from '../../collection/anki/links/desktop-link';
import { isLoopback, type Settings } from '../../config/settings';
import { type Check, ok, problem, remark } from './check';

const DEFAULT_PORT = 8765;

const addonMeta = z.object({
  disabled: z.boolean().optional(),
  config: z.object({ webBindPort: z.number().optional() }).optional(),
});

/** When nothing answers, Anki's own files show whether the add-on is to blame. */
export function installedAddon(settings: Settings): Check[] {
  const url = new URL(settings.ankiConnectUrl);
  if (!isLoopback(url.hostname)) return [];
  const [base] = ankiBases(settings);
  if (!base) {
    const advice = 'Get it from https://apps.ankiweb.net, or use --toolsets store to do without it.';
    return [remark('add-on', `Anki does not seem to be installed on this computer. ${advice}`)];
  }

  const folder = join(base, 'addons21', String(ADDON_CODE));
  if (!existsSync(folder)) {
    // With our own add-on there, Anki is merely closed.
    if (wantsAddon(settings) && new AddonFolder(base).version) return [];
    const advice = `In Anki, choose Tools > Add-ons > Get Add-ons, enter ${ADDON_CODE} and restart Anki.`;
    return [problem('add-on', `AnkiConnect is not installed in ${base}. ${advice}`)];
  }

  const { disabled, config } = metaIn(folder);
  if (disabled) {
    return [problem('add-on', 'AnkiConnect is turned off. Enable it in Tools > Add-ons and restart Anki.')];
  }
  const port = config?.webBindPort ?? DEFAULT_PORT;
  if (String(port) !== url.port) {
    const advice = `Set ANKI_CONNECT_URL to http://localhost:${port}.`;
    return [problem('add-on', `AnkiConnect is set to port ${port}. ${advice}`)];
  }
  return [ok('add-on', 'AnkiConnect is installed and turned on')];
}

function metaIn(folder: string): z.output<typeof addonMeta> {
  try {
    return addonMeta.parse(JSON.parse(readFileSync(join(folder, 'meta.json'), 'utf8')));
  } catch {
    // Anki too falls back on the add-on's defaults.
    return {};
  }
}
