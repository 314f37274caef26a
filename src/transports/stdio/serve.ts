import { Console } from 'node:console';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOANS } from '../../config/home';
import { packagePath } from '../../config/package';
import type { Settings } from '../../config/settings';
import type { Application } from '../../mcp/application';
import type { Catalogue } from '../../mcp/listing';
import { serverFactory } from '../../mcp/protocol';
import { stopSignal } from '../stop-signal';
import { LineTransport } from './line-transport';
import { StdioTransport } from './stdio-transport';

/**
 * Serves until the client closes our input or a signal arrives. A host starts us with every chat, and may not
 * wait, so the lists come from the build and the application is loaded at the first call.
 */
export async function serve(settings: Settings): Promise<void> {
  // A library's stray console.log would corrupt the protocol.
  globalThis.console = new Console(process.stderr);

  let finish = (): void => undefined;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const stopped = Promise.race([finished, stopSignal()]);

  let loading: Promise<Application> | undefined;
  const application = (): Promise<Application> =>
    (loading ??= import('../../mcp/application').then(({ startApplication }) => startApplication(settings)));
  const catalogue = JSON.parse(readFileSync(packagePath('dist', 'catalogue.json'), 'utf8')) as Catalogue;
  const transport = new StdioTransport(new LineTransport(process.stdin, process.stdout, finish));
  transport.start(serverFactory(settings, catalogue, application));
  if (hasLoans(settings)) await application();

  await stopped;
  const close = (): Promise<void> => transport.close();
  await (loading ? (await loading).stop(close) : close());
}

/** Cards that a crash left in a temporary deck go home as the application starts, and must not wait for a call. */
function hasLoans({ home }: Settings): boolean {
  const folder = join(home, LOANS);
  return existsSync(folder) && readdirSync(folder).length > 0;
}
