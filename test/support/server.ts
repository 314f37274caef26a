import { InMemoryTransport } from '@modelcontextprotocol/client';
import type { Type } from '@nestjs/common';
import { Collections, type Source } from '../../src/collection';
import { Store } from '../../src/collection/store';
import { type Environment, loadSettings } from '../../src/config/settings';
import { startServer } from '../../src/mcp/server';
import { StdioTransport } from '../../src/transports/stdio/stdio-transport';
import { source, startAnki } from './anki';
import { connectClient } from './client';
import { testEnvironment } from './environment';
import { rowsOf } from './store-history';

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

/** The real server in this process, and the transport for a client. */
export async function startInProcess(environment: Environment) {
  const settings = loadSettings({ MCP_TRANSPORT: 'stdio', ...(await testEnvironment(environment)) });
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const server = await startServer(settings, new StdioTransport(theirs));
  return { settings, server, transport: ours };
}

/** The real server in this process, with a real client connected to it. */
export async function startTestServer(
  environment: Environment = {},
  client?: Parameters<typeof connectClient>[1],
) {
  const { settings, server, transport } = await startInProcess(environment);
  const connected = await connectClient(transport, client);
  return {
    ...connected,
    settings,
    app: server.app,
    /** The collection under test, and a service as it works on that or another. */
    collection: server.app.get(Collections).get(source),
    service: <T>(type: Type<T>, on: Source = source) => server.app.get(Collections).resolve(type, on),
    store: server.app.get(Store),
    rows: rowsOf(server.app.get(Store)),
    async stop() {
      await connected.client.close();
      await server.stop();
    },
  };
}

/** A fresh Anki and a server on it, for the tests of one file or `describe` block. */
export function useAnki(options: Parameters<typeof startAnki>[0] & { env?: Environment } = {}) {
  const suite = {} as TestServer & { anki: Awaited<ReturnType<typeof startAnki>> };
  beforeAll(async () => {
    suite.anki = await startAnki(options);
    Object.assign(suite, await startTestServer({ ...suite.anki.env, ...options.env }));
  });
  afterAll(async () => {
    await suite.stop?.();
    await suite.anki?.stop();
  });
  return suite;
}
