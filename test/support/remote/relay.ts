import { randomUUID } from 'node:crypto';
import pino from 'pino';
import { type Environment, loadSettings } from '../../../src/config/settings';
import { type RelayContext, relayContext } from '../../../src/relay/context';
import { LIMITS, type Limits } from '../../../src/relay/limits';
import { PublicUrl } from '../../../src/relay/public-url';
import { startRelay } from '../../../src/relay/relay';
import { freePort } from '../anki';
import { testEnvironment } from '../environment';
import { PASSWORD } from './flows';

export type TestRelay = Awaited<ReturnType<typeof startTestRelay>>;

interface Options {
  env?: Environment;
  limits?: Partial<Limits>;
  publicUrl?: string;
  fetchDocument?: RelayContext['fetchDocument'];
}

/** A real relay in this process. */
export async function startTestRelay({ env, limits, publicUrl, ...overrides }: Options = {}) {
  const settings = loadSettings(await testEnvironment(env));
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const logLines: string[] = [];
  const log = pino({ level: 'debug' }, { write: (line) => logLines.push(line) });

  async function start() {
    const allLimits = { ...LIMITS, signInStepsPerAddress: { points: 10_000, duration: 60 }, ...limits };
    const url = new PublicUrl(publicUrl ?? origin);
    const context = { ...(await relayContext(settings, url, log, allLimits)), ...overrides };
    try {
      return { context, running: await startRelay(context, '127.0.0.1', port) };
    } catch (error) {
      await context.close();
      throw error;
    }
  }
  let current = await start();

  async function stop() {
    await current.running.stop();
    await current.context.close();
  }

  return {
    origin,
    tunnelUrl: `ws://127.0.0.1:${port}`,
    settings,
    logLines,
    stop,
    get context() {
      return current.context;
    },
    async restart() {
      await stop();
      current = await start();
    },
    async addUser(email = `${randomUUID()}@example.org`) {
      const { id } = await current.context.accounts.add(email, PASSWORD);
      return { id, email, endpoint: `${origin}/${id}` };
    },
  };
}

/** Posts one JSON-RPC message, or any text, to an endpoint. */
export async function rpc(
  endpoint: string,
  token: string | undefined,
  message: object | string,
  headers = {},
) {
  const response = await fetch(endpoint, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message }),
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
}
