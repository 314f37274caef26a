import { keepHeapSmall } from '../../config/heap';
import type { Settings } from '../../config/settings';
import { startServer } from '../../mcp/server';
import type { ConnectionHandlers } from './connection';
import { Tunnel } from './tunnel';
import { TunnelTransport } from './tunnel-transport';

/** Serves until `stopped` resolves. Rejects if the tunnel cannot go on. */
export async function serve(
  settings: Settings,
  events: Omit<ConnectionHandlers, 'answer'>,
  stopped: Promise<void>,
): Promise<void> {
  const transport = new TunnelTransport();
  const server = await startServer(settings, transport);
  keepHeapSmall();
  const tunnel = new Tunnel(settings, { ...events, answer: (frame) => transport.answer(frame) });
  try {
    await Promise.race([tunnel.run(), stopped]);
  } finally {
    // In this order, so that the calls under way still get their replies out.
    await server.stop();
    await tunnel.stop();
  }
}
