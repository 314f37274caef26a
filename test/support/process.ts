import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Environment } from '../../src/config/settings';
import { connectClient } from './client';
import { testEnvironment } from './environment';
import { root } from './folders';

// The built server as a process of its own. `npm run build` must have run.

export interface Launch {
  /** Where the package is, if not in this checkout. */
  folder?: string;
  entry?: string;
  args?: string[];
  env?: Environment;
}

export async function commandFor({ folder = root, entry = 'cli', args = [], env }: Launch) {
  return {
    command: process.execPath,
    args: [join(folder, 'dist', `${entry}.js`), ...args],
    env: { ...getDefaultEnvironment(), ...(await testEnvironment(env)) },
  };
}

export async function launch(options: Launch) {
  const { command, args, env } = await commandFor(options);
  const child = spawn(command, args, { env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  return {
    child,
    output,
    exited,
    /** Waits until stdout or stderr matches. */
    async prints(pattern: RegExp) {
      for (let over = false; ;) {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) return match;
        if (over) throw new Error(`It exited without printing ${pattern}:\n${output.stdout}${output.stderr}`);
        over = await Promise.race([
          exited.then(() => true),
          new Promise<false>((done) => setTimeout(done, 20, false)),
        ]);
      }
    },
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

/** Runs a command to its end. */
export async function run(options: Launch & { input?: string }) {
  const { child, exited } = await launch(options);
  child.stdin.on('error', () => undefined).end(options.input);
  return exited;
}

export async function overStdio(options: Launch = {}, clientOptions?: Parameters<typeof connectClient>[1]) {
  const transport = new StdioClientTransport(await commandFor({ entry: 'main-stdio', ...options }));
  const connected = await connectClient(transport, clientOptions);
  return { ...connected, pid: transport.pid!, stop: () => connected.client.close() };
}

export async function launchHttp(options: Launch = {}) {
  const server = await launch({ entry: 'main-http', ...options, env: { PORT: '0', ...options.env } });
  const [, origin] = await server.prints(/(http:\/\/\S+)\/mcp/);
  return { ...server, origin: origin! };
}

export async function overHttp(options: Launch = {}, clientOptions?: Parameters<typeof connectClient>[1]) {
  const server = await launchHttp(options);
  const connected = await connectClient(
    new StreamableHTTPClientTransport(new URL(`${server.origin}/mcp`)),
    clientOptions,
  );
  return {
    ...connected,
    origin: server.origin,
    stop: () => connected.client.close().then(() => server.stop()),
  };
}
