import { spawn } from 'node:child_process';
import { Redis } from 'ioredis';
import { eventually, freePort } from '../anki';
import { exited } from '../anki/machine';
import { tempFolder } from '../folders';
import { findProgram } from './programs';

export const redisServer = findProgram('valkey-server') ?? findProgram('redis-server');

/** A Redis or Valkey of the test's own, which it may stop and start. It forgets everything when it stops. */
export async function startRedis() {
  const port = await freePort();
  const url = `redis://:sesame@127.0.0.1:${port}`;
  const args = ['--port', String(port), '--bind', '127.0.0.1', '--save', '', '--requirepass', 'sesame'];

  async function command(name: string, ...rest: string[]) {
    const client = new Redis(url, { retryStrategy: () => null }).on('error', () => undefined);
    return client.call(name, ...rest).finally(() => client.disconnect());
  }
  async function launch() {
    const child = spawn(redisServer!, args, { cwd: tempFolder(), stdio: 'ignore' });
    await eventually(() => command('ping'));
    return child;
  }

  let child = await launch();
  return {
    url,
    command,
    start: async () => void (child = await launch()),
    stop() {
      child.kill('SIGKILL');
      return exited(child);
    },
  };
}
