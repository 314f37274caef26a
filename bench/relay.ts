// npm run bench:relay -- [--tunnels 1000] [--postgres URL-of-an-empty-database]
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { HEARTBEAT_MS } from '../src/transports/tunnel/frames';
import { freePort } from '../test/support/anki';
import { tempFolder } from '../test/support/folders';
import { launchHttp } from '../test/support/process';
import { rawComputer } from '../test/support/remote/computer';
import { launchRelay, overTunnel } from '../test/support/remote/processes';
import { rpc } from '../test/support/remote/relay';
import { seedAccounts } from './support/relay-accounts';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, timed } from './support/timing';

const { values: options } = parseArgs({
  options: { tunnels: { type: 'string', default: '1000' }, postgres: { type: 'string' } },
});
const TUNNELS = Number(options.tunnels);
const WAVES = 10;
const CALLS_AT_ONCE = 2;
const DATABASE = { RELAY_DATABASE_URL: options.postgres };

/** The same calls to the real server, over plain HTTP and through a relay and its tunnel. */
async function addedTime() {
  const direct = await launchHttp();
  const remote = await overTunnel({}, undefined, DATABASE);
  const messages = {
    ping: { method: 'ping' },
    'A tool call (built-in store)': { method: 'tools/call', params: { name: 'stats', arguments: {} } },
    'tools/list': { method: 'tools/list' },
  };

  const rows = [];
  for (const [name, message] of Object.entries(messages)) {
    const call = (url: string, token?: string) => async () => {
      const accept = 'application/json, text/event-stream';
      const { body } = await rpc(url, token, { id: 1, ...message }, { accept });
      assert(body.result && !body.result.isError, JSON.stringify(body));
    };
    const contenders = [call(direct.origin), call(remote.endpoint, remote.token)];
    const [local = 0, relayed = 0] = await interleavedMedians(contenders, { rounds: 500, warmUps: 100 });
    rows.push([name, ...[local, relayed, relayed - local].map(milliseconds)]);
  }
  await Promise.all([direct.stop(), remote.stop()]);
  printTable(
    'Median time of a call on loopback',
    ['Call', 'Direct HTTP', 'Through the relay', 'Added'],
    rows,
  );
}

/** Many tunnels, each called with the same JSON-RPC id and answering in a random order. */
async function manyTunnels() {
  const [home, port] = [tempFolder(), await freePort()];
  const accounts = await seedAccounts(
    { ANKIMCP_HOME: home, ...DATABASE },
    `http://127.0.0.1:${port}`,
    TUNNELS,
  );
  const probe = join(home, 'peak-memory.js');
  writeFileSync(probe, "process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS));");
  const relay = await launchRelay(home, port, {
    ...DATABASE,
    NODE_OPTIONS: `--require ${JSON.stringify(probe)}`,
  });

  const computers = accounts.map(({ id, computer }) => {
    return rawComputer(`ws://127.0.0.1:${port}`, computer, async ({ params }) => {
      await sleep(Math.random() * 50);
      return { account: id, ...params };
    });
  });
  await Promise.all(computers.map(({ established }) => established));

  const count = { right: 0, lost: 0, crossed: 0 };
  async function call({ id, endpoint, assistant }: (typeof accounts)[number]) {
    const params = { mark: randomUUID(), text: 'x'.repeat(2000) };
    const reply = await rpc(endpoint, assistant, { id: 1, method: 'echo', params }).catch(() => undefined);
    const result = reply?.body?.result;
    if (!result) count.lost++;
    else count[result.account === id && result.mark === params.mark ? 'right' : 'crossed']++;
  }
  const elapsed = await timed(async () => {
    const callers = accounts.flatMap((account) => Array(CALLS_AT_ONCE).fill(account));
    for (let wave = 0; wave < WAVES; wave++) await Promise.all(callers.map(call));
  });
  await sleep(HEARTBEAT_MS + 1000);
  const open = computers.filter(({ socket }) => socket.readyState === socket.OPEN).length;

  const peakKiB = Number(/peak (\d+)/.exec((await relay.stop()).stdout)?.[1]);
  printTable(
    `${TUNNELS} tunnels, with ${TUNNELS * CALLS_AT_ONCE} calls of 2 KB at once`,
    ['Measure', 'Value'],
    [
      ['Tunnels open after a heartbeat', String(open)],
      ['Right / lost / crossed replies', `${count.right} / ${count.lost} / ${count.crossed}`],
      ['Calls per second', ((1000 * WAVES * TUNNELS * CALLS_AT_ONCE) / elapsed).toFixed(0)],
      ["The relay's peak memory (RSS)", `${(peakKiB / 1024).toFixed(0)} MiB`],
    ],
  );
  assert.deepEqual([open, count.lost, count.crossed], [TUNNELS, 0, 0]);
}

void addedTime().then(manyTunnels);
