import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Front } from './front';
import { lineClient } from './line-client';
import { exited, placeCollection, projectRoot, pythonScripts, venvPython } from './machine';
import type { AnkiOptions, Backend } from './types';

export async function startBridge(folder: string, { collection, language = 'en_US', timeZone }: AnkiOptions) {
  const file = placeCollection(folder, collection);
  const child = spawn(venvPython, [join(pythonScripts, 'host.py'), file, language], {
    env: { ...process.env, PYTHONPATH: join(projectRoot, 'python'), ...(timeZone && { TZ: timeZone }) },
  });
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  child.on('error', (error) => (log += `${error.message}. "npm test" sets up .venv.`));

  const call = lineClient(child.stdin, child.stdout, () => log);
  await call('deckNames');
  return {
    file,
    call,
    python: (code: string) => call('testPython', { code }),
    async stop() {
      child.stdin.end();
      await exited(child);
    },
  };
}

export async function startEngine(folder: string, options: AnkiOptions): Promise<Backend> {
  const bridge = await startBridge(folder, options);
  const python = await bridge.call('testInterpreter', { folder: join(folder, 'python') });
  return { ...bridge, env: { ANKI_COLLECTION: bridge.file, ANKI_PYTHON: python } };
}

export async function startConnect(folder: string, options: AnkiOptions): Promise<Backend> {
  const bridge = await startBridge(folder, options);
  const front = new Front(bridge, options.addon ?? 'old', options.apiKey);
  await front.start();
  return {
    ...bridge,
    front,
    env: { ANKI_CONNECT_URL: front.url },
    async stop() {
      await front.stop();
      await bridge.stop();
    },
  };
}
