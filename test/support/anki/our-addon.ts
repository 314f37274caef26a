import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installAnkiConnect, launchDesktop, post } from './desktop';
import { unwrap } from './line-client';
import { projectRoot, venvPython } from './machine';
import type { AnkiOptions, Backend, Params } from './types';

export const addonFolder = (base: string) => join(base, 'addons21', 'ankimcp');
export const stateFile = (base: string) => join(addonFolder(base), 'user_files', 'link.json');
export const addonState = (base: string) => JSON.parse(readFileSync(stateFile(base), 'utf8'));

export function unpackAddon(base: string) {
  const file = join(projectRoot, 'dist', 'ankimcp.ankiaddon');
  execFileSync(venvPython, ['-m', 'zipfile', '--extract', file, addonFolder(base)]);
}

/** Desktop Anki with our add-on as it was last built, and AnkiConnect too if ANKICONNECT_ADDON_DIR is set. */
export async function startAddon(base: string, options: AnkiOptions): Promise<Backend> {
  unpackAddon(base);
  const beside = process.env.ANKICONNECT_ADDON_DIR && { ANKI_CONNECT_URL: await installAnkiConnect(base) };
  const anki = await launchDesktop(base, options);
  const { port, token, problem } = addonState(base);
  if (problem) {
    await anki.stop();
    throw new Error(`${problem}\n${anki.log()}`);
  }
  return {
    env: { ANKI_BASE: base, ANKI_LINK: 'addon', ...beside },
    python: anki.python,
    async call(action: string, params: Params = {}) {
      const request = { actions: [{ action, params }], patienceMs: 60_000 };
      const { outcomes } = await post(`http://127.0.0.1:${port}`, request, {
        authorization: `Bearer ${token}`,
      });
      return outcomes[0].error === 'unsupported action' ? anki.sideDoor(action, params) : unwrap(outcomes[0]);
    },
    async stop() {
      const shown = await anki.python('result = mw.errors_shown[-1:]').finally(anki.stop);
      // Failures that nobody waits for are only printed.
      const printed = /Traceback .*\s+File ".*addons21.ankimcp.[^]{0,2000}/.exec(anki.log()) ?? [];
      if (shown[0] ?? printed[0]) throw new Error(`Anki met an error: ${shown[0] ?? printed[0]}`);
    },
  };
}
