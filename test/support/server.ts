import { InMemoryTransport } from '@modelcontextprotocol/client';
import { type Environment, loadSettings } from '../../src/config/settings';
import { startServer } from '../../src/mcp/server';
import { StdioTransport } from '../../src/transports/stdio/stdio-transport';
import { startAnki } from './anki';
import { connectClient } from './client';
import { testEnvironment } from './environment';

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;

/** The real server in this process, and the transport for a client. */
export async function startInProcess(environment: Environment) {
  const settings = loadSettings({ MCP_TRANSPORT: 'stdio', ...(await testEnvironment(environment)) });
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const server = await startServer(settings, new StdioTransport(theirs));
  return { settings, server, transport: ours };
}

/** The real server in this process, with a real client connected to it. */
export async function startTestServer(environment: Environment = {}) {
  const { settings, server, transport } = await startInProcess(environment);
  const connected = await connectClient(transport);
  return {
    ...connected,
    settings,
    app: server.app,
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
