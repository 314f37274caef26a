import { Console } from 'node:console';
import type { Settings } from '../../config/settings';
import { startServer } from '../../mcp/server';
import { stopSignal } from '../stop-signal';
import { LineTransport } from './line-transport';
import { StdioTransport } from './stdio-transport';

/** Serves until the client closes our input or a signal arrives. */
export async function serve(settings: Settings): Promise<void> {
  // A library's stray console.log would corrupt the protocol.
  globalThis.console = new Console(process.stderr);

  let finish = (): void => undefined;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const stopped = Promise.race([finished, stopSignal()]);
  const server = await startServer(
    settings,
    new StdioTransport(new LineTransport(process.stdin, process.stdout, finish)),
  );
  await stopped;
  await server.stop();
}
