import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { basename, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { lineClient, unwrap } from './line-client';
import { eventually, exited, freePort, placeCollection, pythonScripts, venvPython } from './machine';
import type { AnkiOptions, Backend, Envelope, Params } from './types';

function required(variable: string, meaning: string) {
  const value = process.env[variable];
  if (!value) throw new Error(`Set ${variable} to ${meaning}.`);
  return value;
}

function installAddons(base: string, port: number, apiKey?: string) {
  const source = required('ANKICONNECT_ADDON_DIR', 'a copy of the add-on (addons21/2055492159 in Anki)');
  const ankiConnect = join(base, 'addons21', '2055492159');
  cpSync(source, ankiConnect, { recursive: true, filter: (path) => basename(path) !== '__pycache__' });
  const config = { webBindAddress: '127.0.0.1', webBindPort: port, apiKey: apiKey ?? null };
  writeFileSync(join(ankiConnect, 'meta.json'), JSON.stringify({ update_enabled: false, config }));

  const sideDoor = join(base, 'addons21', 'side_door');
  cpSync(join(pythonScripts, 'desktop_addon.py'), join(sideDoor, '__init__.py'));
  cpSync(join(pythonScripts, 'side_door.py'), join(sideDoor, 'side_door.py'));
  return { sideDoorPortFile: join(sideDoor, 'port') };
}

function post(url: string, body: object) {
  return new Promise<Envelope>((resolve, reject) => {
    request(url, { method: 'POST', agent: false }, (reply) => resolve(json(reply) as Promise<Envelope>))
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

export async function startDesktop(base: string, options: AnkiOptions): Promise<Backend> {
  const executable = required('ANKI_DESKTOP', "desktop Anki's executable, or use npm run test:desktop");
  // The profile's name is translated, and a given collection goes into the English one.
  const language = (!options.collection && options.language) || 'en_US';
  if (options.collection) placeCollection(base, options.collection);
  execFileSync(venvPython, [join(pythonScripts, 'desktop_prefs.py'), join(base, 'prefs21.db'), language]);
  writeFileSync(join(base, 'gldriver6'), 'software');
  const port = await freePort();
  const { sideDoorPortFile } = installAddons(base, port, options.apiKey);

  const child = spawn(executable, ['-b', base, '-l', language], {
    env: {
      ...process.env,
      ...(options.timeZone && { TZ: options.timeZone }),
      QT_QPA_PLATFORM: 'offscreen',
      LC_ALL: 'C.UTF-8',
      ANKI_SINGLE_INSTANCE_KEY: randomUUID(),
      QTWEBENGINE_CHROMIUM_FLAGS: '--disable-gpu --disable-background-networking --no-sandbox',
    },
  });
  let log = '';
  child.stdout.on('data', (chunk) => (log += chunk));
  child.stderr.on('data', (chunk) => (log += chunk));
  child.on('error', (error) => (log += error.message));

  const url = `http://127.0.0.1:${port}`;
  const call = async (action: string, params: Params = {}) =>
    unwrap(await post(url, { action, params, version: 6, key: options.apiKey }));
  await eventually(() => call('deckNames'), 90_000).catch((cause) => {
    child.kill('SIGKILL');
    throw new Error(`Desktop Anki did not start: ${log}`, { cause });
  });

  const socket = connect(Number(readFileSync(sideDoorPortFile, 'utf8')), '127.0.0.1');
  const sideDoor = lineClient(socket, socket, () => log);
  return {
    env: { ANKI_CONNECT_URL: url },
    call,
    python: (code) => sideDoor('testPython', { code }),
    async stop() {
      socket.destroy();
      // The profile is thrown away, and an open dialog would hold up a polite exit.
      child.kill('SIGKILL');
      await exited(child);
    },
  };
}
