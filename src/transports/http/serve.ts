import { Logger } from '@nestjs/common';
import { keepHeapSmall } from '../../config/heap';
import { isLoopback, type Settings } from '../../config/settings';
import { offersStudy } from '../../features/views';
import { startServer } from '../../mcp/server';
import { stopSignal } from '../stop-signal';
import { HttpTransport } from './http-transport';
import { publishWithNgrok } from './ngrok';
import { STUDY_PATH } from './study-page';

/** Serves until a signal arrives. `say` tells the person at the terminal. */
export async function serve(settings: Settings, say: (line: string) => void): Promise<void> {
  const stopped = stopSignal();
  const transport = new HttpTransport(settings);
  const server = await startServer(settings, transport);
  keepHeapSmall();
  for (const warning of bindWarnings(settings)) new Logger('http').warn(warning);
  say(`ankimcp is listening. Give your MCP client this address: ${transport.url}/mcp`);
  if (offersStudy(settings)) say(`To study in a browser, open ${transport.url}${STUDY_PATH}`);
  const unpublish = transport.publicPort && publishWithNgrok(transport.publicPort, transport.url, say);
  await stopped;
  unpublish?.();
  await server.stop();
}

export function bindWarnings({ host, authToken, allowedHosts }: Settings): string[] {
  if (isLoopback(host)) return [];
  const listening = `Listening on ${host}, which is not a loopback address.`;
  const unnamed = allowedHosts.length === 0;
  if (!authToken && unnamed)
    return [`${listening} To serve other computers, set MCP_AUTH_TOKEN and ALLOWED_HOSTS.`];
  const exposure = authToken
    ? 'The token travels unencrypted unless you put TLS in front.'
    : 'Anyone who can reach it can read and change your cards: set MCP_AUTH_TOKEN.';
  const warnings = [`${listening} ${exposure}`];
  if (unnamed) warnings.push('Other computers are refused until ALLOWED_HOSTS has the name that they use.');
  return warnings;
}
