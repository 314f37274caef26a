// What templates expect of the page in Anki's reviewer. The server's browser and the view both stand in with this.
import type { Mishap } from '../../src/browser/protocol';

type Hook = () => unknown;

interface Hooks {
  onUpdateHook: Hook[];
  onShownHook: Hook[];
}

/** Gives a script element that is about to run its code. False if that cannot be had. */
export type ScriptRunner = (script: HTMLScriptElement, inPlaceOf: HTMLScriptElement) => Promise<boolean>;

const hooks = window as unknown as Hooks;

/** `command` gets what a template sends to Anki, such as `ans` or `play:q:0`. */
export function installReviewer(command: (text: string) => void): void {
  const done = (): Promise<void> => Promise.resolve();
  const nothing = (): void => undefined;
  Object.assign(window, {
    pycmd: command,
    bridgeCommand: command,
    ankiPlatform: 'desktop',
    anki: { imageOcclusion: { setup: nothing } },
    // Formulas are typeset after the scripts have run.
    MathJax: { typeset: nothing, typesetPromise: done, typesetClear: nothing, startup: { promise: done() } },
  });
  for (const name of ['localStorage', 'sessionStorage']) {
    Object.defineProperty(window, name, { value: memoryStorage(), configurable: true });
  }
  // In a page that has loaded, the real one would wipe it.
  document.write = document.writeln = (...html) =>
    document.currentScript?.insertAdjacentHTML('beforebegin', html.join(''));
}

/** Runs the stage's scripts in order, then Anki's hooks. Gives the worst that happened to one of them. */
export async function runScripts(stage: HTMLElement, run: ScriptRunner): Promise<Mishap | undefined> {
  let mishap: Mishap | undefined;
  const onError = (): Mishap => (mishap ??= 'failed');
  hooks.onUpdateHook = [];
  hooks.onShownHook = [];

  for (const inert of stage.querySelectorAll('script')) {
    const script = document.createElement('script');
    for (const { name, value } of inert.attributes) script.setAttribute(name, value);
    script.text = inert.text;
    addEventListener('error', onError);
    if (!(await run(script, inert))) mishap = 'is missing';
    removeEventListener('error', onError);
  }
  for (const hook of [...hooks.onUpdateHook, ...hooks.onShownHook]) {
    // Not awaited: a hook may wait for a timer, or for the user.
    await Promise.race([Promise.resolve().then(hook).catch(console.error), Promise.resolve()]);
  }
  return mishap;
}

/** Lasts from a card's question to its answer, and is shared with nothing. */
function memoryStorage(): Storage {
  const items: Record<string, string> = Object.create(null) as Record<string, string>;
  const methods: Record<string | symbol, unknown> = {
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: unknown) => void (items[key] = String(value)),
    removeItem: (key: string) => void delete items[key],
    clear: () => Object.keys(items).forEach((key) => delete items[key]),
    key: (index: number) => Object.keys(items)[index] ?? null,
  };
  return new Proxy(items, {
    get: (_, key) => (key === 'length' ? Object.keys(items).length : (methods[key] ?? items[key as string])),
  }) as unknown as Storage;
}
