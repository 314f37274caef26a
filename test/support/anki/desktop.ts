import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { basename, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { copy } from '../folders';
import { lineClient, unwrap } from './line-client';
import { eventually, exited, freePort, placeCollection, pythonScripts, venvPython } from './machine';
import type { AnkiOptions, Backend, Params } from './types';

function required(variable: string, meaning: string) {
  const value = process.env[variable];
  if (!value) throw new Error(`Set ${variable} to ${meaning}.`);
  return value;
}

/** Returns its address. */
export async function installAnkiConnect(base: string, apiKey?: string) {
  const source = required('ANKICONNECT_ADDON_DIR', 'a copy of the add-on (addons21/2055492159 in Anki)');
  const folder = join(base, 'addons21', '2055492159');
  copy(source, folder, (path) => basename(path) !== '__pycache__');
  const config = { webBindAddress: '127.0.0.1', webBindPort: await freePort(), apiKey: apiKey ?? null };
  writeFileSync(join(folder, 'meta.json'), JSON.stringify({ update_enabled: false, config }));
  return `http://127.0.0.1:${config.webBindPort}`;
}

export function post(url: string, body: object, headers = {}) {
  return new Promise<any>((resolve, reject) => {
    request(url, { method: 'POST', agent: false, headers }, (reply) => resolve(json(reply)))
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

/** Runs Anki on a data folder until a profile is open. The folder may have been used before. */
export async function launchDesktop(base: string, options: AnkiOptions = {}) {
  const executable = required('ANKI_DESKTOP', "desktop Anki's executable, or use npm run test:addon");
  // The profile's name is translated, and a given collection goes into the English one.
  const language = (!options.collection && options.language) || 'en_US';
  if (options.collection) placeCollection(base, options.collection);
  const preferences = join(base, 'prefs21.db');
  if (!existsSync(preferences)) {
    execFileSync(venvPython, [join(pythonScripts, 'desktop_prefs.py'), preferences, language]);
  }
  writeFileSync(join(base, 'gldriver6'), 'software');
  const door = join(base, 'addons21', 'side_door');
  rmSync(door, { recursive: true, force: true });
  copy(pythonScripts, door);
  copyFileSync(join(door, 'desktop_addon.py'), join(door, '__init__.py'));

  const child = spawn(executable, ['-b', base, '-l', language], {
    env: {
      ...process.env,
      ...(options.timeZone && { TZ: options.timeZone }),
      QT_QPA_PLATFORM: 'offscreen',
      LC_ALL: 'C.UTF-8',
      PYTHONUNBUFFERED: '1',
      PYTHONDONTWRITEBYTECODE: '',
      // So that it never takes the user's own Anki for itself. Anki 25.02 goes by the user's name.
      ANKI_SINGLE_INSTANCE_KEY: randomUUID(),
      LOGNAME: randomUUID(),
      QTWEBENGINE_CHROMIUM_FLAGS: '--disable-gpu --disable-background-networking --no-sandbox',
    },
  });
  let log = '';
  child.stdout.on('data', (chunk) => (log += chunk));
  child.stderr.on('data', (chunk) => (log += chunk));
  child.on('error', (error) => (log += error.message));
  const failed = (cause: unknown) => {
    child.kill('SIGKILL');
    throw new Error(`Desktop Anki did not start: ${log}`, { cause });
  };

  const port = await eventually(() => {
    const written = Number(readFileSync(join(door, 'port'), 'utf8'));
    if (!written) throw new Error('The port is not written yet.');
    return written;
  }, 90_000).catch(failed);
  const socket = connect(port, '127.0.0.1');
  const sideDoor = lineClient(socket, socket, () => log);
  const python = (code: string) => sideDoor('testPython', { code });
  await eventually(() => python('assert mw.state == "deckBrowser"'), 90_000).catch(failed);
  return {
    sideDoor,
    python,
    log: () => log,
    exited: () => exited(child),
    async stop() {
      socket.destroy();
      // The profile is thrown away, and an open dialog would hold up a polite exit.
      child.kill('SIGKILL');
      await exited(child);
    },
  };
}

export async function startDesktop(base: string, options: AnkiOptions): Promise<Backend> {
  const url = await installAnkiConnect(base, options.apiKey);
  const { python, stop } = await launchDesktop(base, options);
  const call = async (action: string, params: Params = {}) =>
    unwrap(await post(url, { action, params, version: 6, key: options.apiKey }));
  return { env: { ANKI_CONNECT_URL: url }, call, python, stop };
}
