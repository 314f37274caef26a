import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEEP_ALIVE_MS } from '../config/limits';
import { ConfigError, messageOf } from '../errors';
import { Admission } from './admission';
import { createProvider } from './auth/provider';
import type { RelayContext } from './context';
import { Courier } from './courier';
import { Endpoint } from './endpoint';
import { route, routeUpgrades } from './routes';
import { deleteExpiredRecords } from './state/records';
import { Tunnels } from './tunnels';

const LAST_WORD_MS = 1000;

export interface RunningRelay {
  port: number;
  /** Sends each computer away to connect again, and answers the calls under way. */
  stop(): Promise<void>;
}

export async function startRelay(relay: RelayContext, host: string, port: number): Promise<RunningRelay> {
  const tunnels = new Tunnels(relay);
  const courier = new Courier(relay, tunnels);
  const provider = createProvider(relay, tunnels);
  const endpoint = new Endpoint(relay, provider, courier);
  await tunnels.joinCluster();

  const unanswered = new Set<ServerResponse>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (_request, response) => {
    unanswered.add(response.on('close', () => unanswered.delete(response)));
    if (!server.listening) sendAway(response);
  });
  server.on('request', route(relay, endpoint, provider));
  server.on('upgrade', routeUpgrades(new Admission(relay, provider, tunnels)));
  await listen(server, host, port);

  const heartbeat = setInterval(() => {
    tunnels.ping();
    Promise.all([tunnels.closeRevoked(), deleteExpiredRecords(relay.database)]).catch((error: unknown) =>
      relay.log.error(`Housekeeping failed: ${messageOf(error)}`),
    );
  }, relay.limits.heartbeatMs);

  async function answered(withinMs: number): Promise<void> {
    const deadline = Date.now() + withinMs;
    while (unanswered.size > 0 && Date.now() < deadline) await sleep(20);
  }

  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      clearInterval(heartbeat);
      const closed = once(server.close(), 'close');
      unanswered.forEach(sendAway);
      await tunnels.closeAll(relay.limits.drainMs);
      // Callers here can still be answered by way of the other relays.
      if (relay.cluster) await answered(relay.limits.handOverMs);
      else await answered(LAST_WORD_MS);
      courier.stop();
      await answered(LAST_WORD_MS);
      server.closeAllConnections();
      await closed;
    },
  };
}

/** So that the caller's next request goes to a relay that is staying. */
function sendAway(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader('connection', 'close');
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new ConfigError(
      `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port or --host.`,
    );
  }
}
