import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Environment } from '../../../src/config/settings';
import { freePort } from '../anki';
import { connectClient } from '../client';
import { tempFolder } from '../folders';
import { launch, run } from '../process';
import { approveDevice, assistantTokens, PASSWORD } from './flows';

// The built relay and tunnel as processes of their own. `npm run build` must have run.

export async function launchRelay(home: string, port: number, env?: Environment, publicPort = port) {
  const args = ['relay', '--port', String(port), '--public-url', `http://127.0.0.1:${publicPort}`];
  const relay = await launch({ args, env: { ANKIMCP_HOME: home, ...env } });
  await relay.prints(/is listening/);
  return relay;
}

export async function addUser(home: string, email: string, env?: Environment) {
  return run({
    args: ['relay', 'add-user', email],
    env: { ANKIMCP_HOME: home, ...env },
    input: `${PASSWORD}\n`,
  });
}

/** A relay, a logged-in server behind it with these variables, and an MCP client that calls it as an assistant. */
export async function overTunnel(
  env: Environment = {},
  clientOptions?: Parameters<typeof connectClient>[1],
  relayEnv?: Environment,
) {
  const [relayHome, port, email] = [tempFolder(), await freePort(), 'ana@example.org'];
  await addUser(relayHome, email, relayEnv);
  let relay = await launchRelay(relayHome, port, relayEnv);

  const computer = { ANKIMCP_HOME: tempFolder(), ...env, BROWSER: 'none' };
  const url = `ws://127.0.0.1:${port}`;
  const tunnel = await launch({ args: ['--login', url, '--tunnel', url], env: computer });
  await approveDevice((await tunnel.prints(/open (http\S+)/))[1]!, email);
  const endpoint = (await tunnel.prints(/this address: (\S+)/))[1]!;

  const token: string = (await assistantTokens(endpoint, email)).access_token;
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const connected = await connectClient(
    new StreamableHTTPClientTransport(new URL(endpoint), { requestInit }),
    clientOptions,
  );
  return {
    ...connected,
    endpoint,
    token,
    relay,
    tunnel,
    /** Kills it without warning. */
    async restartRelay() {
      await relay.stop('SIGKILL');
      relay = await launchRelay(relayHome, port, relayEnv);
    },
    async stop() {
      await connected.client.close();
      await tunnel.stop();
      await relay.stop();
    },
  };
}
