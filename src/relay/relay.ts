import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEEP_ALIVE_MS } from '../config/limits';
import { ConfigError, messageOf } from '../errors';
import { createProvider } from './auth/provider';
import type { RelayContext } from './context';
import { Endpoint } from './endpoint';
import { route, routeUpgrades } from './routes';
import { deleteExpiredRecords } from './state/records';
import { Tunnels } from './tunnels';

const DRAIN_MS = 5000;

export interface RunningRelay {
  port: number;
  /** Gives the calls under way a moment to finish, then tells every computer to come back. */
  stop(): Promise<void>;
}

export async function startRelay(relay: RelayContext, host: string, port: number): Promise<RunningRelay> {
  const provider = await createProvider(relay);
  const tunnels = new Tunnels(relay, provider);
  const endpoint = new Endpoint(relay, provider, tunnels);

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, route(relay, endpoint, provider));
  server.on('upgrade', routeUpgrades(tunnels));
  await listen(server, host, port);

  const heartbeat = setInterval(() => {
    tunnels.ping();
    Promise.all([tunnels.closeRevoked(), deleteExpiredRecords(relay.database)]).catch((error: unknown) =>
      relay.log.error(`Housekeeping failed: ${messageOf(error)}`),
    );
  }, relay.limits.heartbeatMs);

  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      clearInterval(heartbeat);
      const closed = once(server.close(), 'close');
      await drain(endpoint);
      tunnels.closeAll();
      // Calls that outlasted the wait have just failed, and their callers should hear so.
      await sleep(0);
      server.closeAllConnections();
      await closed;
    },
  };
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

async function drain(endpoint: Endpoint): Promise<void> {
  const deadline = Date.now() + DRAIN_MS;
  while (endpoint.isBusy && Date.now() < deadline) await sleep(20);
}
