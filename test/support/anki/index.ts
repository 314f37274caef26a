import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Capability } from '../../../src/collection';
import { startConnect, startEngine } from './bridge';
import { startStore } from './store-twin';
import { startDesktop } from './desktop';
import { startAddon } from './our-addon';
import type { Addon, AnkiOptions, Target, TestAnki } from './types';

export type { Front } from './front';
export { eventually, freePort, venvPython } from './machine';
export type { Addon, AnkiOptions, Target, TestAnki } from './types';

/** What the running jest project tests against. */
export const target: Target = (globalThis as { ANKI_TARGET?: Target }).ANKI_TARGET ?? 'connect';

/** The release of AnkiConnect that the `connect` target imitates, unless a test names one. */
export const addon = (target === 'connect' && (globalThis as { ANKI_ADDON?: Addon }).ANKI_ADDON) || 'old';

/** For what AnkiConnect's rewrite cannot do. test/anki/fallbacks/rewrite-*.test.ts show what happens there instead. */
export const beyondRewrite = addon !== 'old';

/** Whether the server runs our own actions, and so needs no fallback. */
export const onOwnActions = target === 'engine' || target === 'addon' || target === 'store';

export const onStore = target === 'store';

/** What Anki has and the store lacks: its capabilities, and the ways of scheduling that it does not follow. */
type AnkisOwn =
  | Exclude<Capability, 'plain cards'>
  | 'SM-2'
  | 'Easy Days'
  | 'sort orders'
  | 'translations'
  | 'rollover hour';

export const has: (needed: AnkisOwn) => boolean = () => !onStore;
export const itWith = (needed: AnkisOwn) => (has(needed) ? it : it.skip);
export const describeWith = (needed: AnkisOwn) => (has(needed) ? describe : describe.skip);

/** Whether the collection under test has this tool. */
export const applies = (tool: string) =>
  !onStore ||
  !/^(gui|sync$|updateModel|(add|remove|rename|reposition)ModelField$|change_note_type|filtered_deck|transfer_cards)/.test(
    tool,
  );

/** The collection under test, as tools name it. */
export const source = onStore ? 'store' : 'anki';

const starters = {
  connect: startConnect,
  engine: startEngine,
  addon: startAddon,
  desktop: startDesktop,
  store: startStore,
};

/** Starts a real Anki on a collection of its own, in a temporary folder. */
export async function startAnki(options: AnkiOptions = {}): Promise<TestAnki> {
  const chosen = options.target ?? target;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ankimcp-anki-')));
  const backend = await starters[chosen](folder, { addon, ...options });
  return {
    env: { ...backend.env, ...(options.timeZone && { TZ: options.timeZone }) },
    call: backend.call,
    python: backend.python,
    get front() {
      if (!backend.front) throw new Error(`The ${chosen} target has no front.`);
      return backend.front;
    },
    async stop() {
      await backend.stop().finally(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    },
  };
}
