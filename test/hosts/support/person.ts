import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { ownEnvironment } from '../../../src/collection/anki/links/engine/python';
import { loadSettings } from '../../../src/config/settings';
import { root, tempFolder } from '../../support/folders';
import { overStdio } from '../../support/process';
import { writeWithFolders } from '../../support/user';

const TIMEOUT_MS = 150_000;

/** A program that scripts/hosts/install.mjs has installed. */
export function installed(...path: string[]) {
  const isCutOff = Object.keys(networkInterfaces()).join() === 'lo';
  if (!process.env.TEST_HOSTS || !isCutOff)
    throw new Error('A host runs only isolated. Use npm run test:hosts.');
  return join(process.env.TEST_HOSTS, ...path);
}

export type Person = ReturnType<typeof newPerson>;

/** Someone with an empty home folder, in which Anki's engine is already set up. */
export function newPerson() {
  const home = tempFolder();
  const [work, ourHome] = [join(home, 'course'), join(home, '.ankimcp')];
  const engine = ownEnvironment(loadSettings({ ANKIMCP_HOME: ourHome }));
  mkdirSync(work);
  mkdirSync(dirname(engine), { recursive: true });
  symlinkSync(join(root, '.venv'), engine);
  const env: Record<string, string> = {
    HOME: home,
    TMPDIR: tempFolder(),
    LANG: 'C.UTF-8',
    TERM: 'dumb',
    PATH: process.env.PATH!,
  };

  async function run(program: string, ...args: string[]) {
    const child = spawn(program, args, {
      cwd: work,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TIMEOUT_MS,
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    const [code] = await once(child, 'exit');
    if (code !== 0)
      throw new Error(`${program} ${args.join(' ')} ended with ${code}:\n${output.slice(-3000)}`);
    return output;
  }

  return {
    home,
    work,
    env,
    run,
    ankimcp: (...args: string[]) => run('node', join(root, 'dist', 'cli.js'), ...args),
    write: (path: string, content: string | Buffer | object) =>
      writeWithFolders(
        join(home, path),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      ),
    /** Works on their collection through a client of our own. */
    async directly<T>(use: (server: Awaited<ReturnType<typeof overStdio>>) => Promise<T>) {
      const server = await overStdio({ env: { ANKIMCP_HOME: ourHome, ANKI_COLLECTION: 'true' } });
      return use(server).finally(server.stop);
    },
  };
}
