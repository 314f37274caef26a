import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { copy } from '../folders';

export const projectRoot = resolve(__dirname, '../../..');
export const pythonScripts = join(__dirname, 'python');
export const venvPython = join(
  projectRoot,
  '.venv',
  process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python',
);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Tries until `attempt` stops throwing, and throws its last error when time is up. */
export async function eventually<T>(attempt: () => T | Promise<T>, timeoutMs = 30_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/** Waits for a child that was asked to stop, and kills it if it lingers. */
export async function exited(child: ChildProcess) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const timer = setTimeout(() => child.kill('SIGKILL'), 10_000);
  await once(child, 'exit');
  clearTimeout(timer);
}

/** Makes the profile folder under `base`, and returns where its collection goes. */
export function placeCollection(base: string, source?: string) {
  const file = join(base, 'User 1', 'collection.anki2');
  mkdirSync(dirname(file), { recursive: true });
  if (source) {
    const media = source.replace(/\.anki2$/, '') + '.media';
    copy(source, file);
    if (existsSync(media)) copy(media, join(dirname(file), 'collection.media'));
  }
  return file;
}
