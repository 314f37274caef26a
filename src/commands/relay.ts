import pino from 'pino';
import { keepHeapSmall } from '../config/heap';
import type { Settings } from '../config/settings';
import { relayContext } from '../relay/context';
import { PublicUrl } from '../relay/public-url';
import { startRelay } from '../relay/relay';
import { stopSignal } from '../transports/stop-signal';
import { say } from './terminal';

export async function relay(settings: Settings, publicUrl: string | undefined): Promise<void> {
  const url = new PublicUrl(publicUrl);
  keepHeapSmall();
  const stopped = stopSignal();
  const context = await relayContext(settings, url, pino({ level: settings.logLevel }, pino.destination(2)));
  try {
    const running = await startRelay(context, settings.host, settings.port);
    say(`The relay for ${url.origin} is listening on ${settings.host}:${running.port}.`);
    say(`Its state is in ${context.database.place}. Users connect with: ankimcp --tunnel ${url.tunnelUrl}`);
    if (context.cluster) say('It shares its tunnels with other relays through Redis.');
    await stopped;
    await running.stop();
  } finally {
    await context.close();
  }
}
