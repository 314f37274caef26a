// npm run bench:relays -- [--tunnels 3000] [--calls 20000]
// It starts its own Postgres and Redis, and three relays.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chunk, countBy } from 'es-toolkit';
import { codeOf } from '../src/errors';
import { Connection, TIMING } from '../src/transports/tunnel/connection';
import type { RequestFrame } from '../src/transports/tunnel/frames';
import { introductionHeaders } from '../src/transports/tunnel/introduction';
import type { Reply } from '../src/transports/tunnel/messages';
import { RecentReplies } from '../src/transports/tunnel/recent-replies';
import { retryDelayMs } from '../src/transports/tunnel/tunnel';
import { eventually, freePort } from '../test/support/anki';
import { tempFolder } from '../test/support/folders';
import { startCluster } from '../test/support/postgres';
import { launchRelay } from '../test/support/remote/processes';
import { startRedis } from '../test/support/remote/redis';
import { residentMib } from './support/memory';
import { seedAccounts, type SeededAccount } from './support/relay-accounts';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, timed } from './support/timing';

const { values: options } = parseArgs({
  options: { tunnels: { type: 'string', default: '3000' }, calls: { type: 'string', default: '20000' } },
});
const [TUNNELS, CALLS] = [Number(options.tunnels), Number(options.calls)];
const CALLERS = 150;
const TEXT = 'x'.repeat(2000);

const ports: number[] = [];
/** How often each call has run, by its mark. */
const runs = new Map<string, number>();

/** The real tunnel client around a stand-in server. It moves to a relay that stays, as behind a proxy. */
class Computer {
  isOnline = false;
  private readonly replies = new RecentReplies();

  constructor(
    readonly account: SeededAccount,
    public relay: number,
  ) {}

  async run(stopped: AbortSignal): Promise<void> {
    const introduction = introductionHeaders('bench', randomUUID());
    const headers = { authorization: `Bearer ${this.account.computer}`, ...introduction };
    const handlers = {
      answer: (frame: RequestFrame) => this.replies.once(frame, () => this.answer(frame)),
      onEstablished: () => void (this.isOnline = true),
      onNotice: console.error,
    };
    while (!stopped.aborted) {
      await new Connection(`ws://127.0.0.1:${ports[this.relay]}`, headers, handlers, TIMING).ended;
      this.isOnline = false;
      this.relay = 1 + Math.round(Math.random());
      await sleep(retryDelayMs(0));
    }
  }

  private async answer(frame: RequestFrame): Promise<Reply> {
    const { id, params } = JSON.parse(frame.body!);
    runs.set(params.mark, (runs.get(params.mark) ?? 0) + 1);
    if (params.waitMs) await sleep(params.waitMs);
    const result = { account: this.account.id, ...params };
    return { statusCode: 200, body: JSON.stringify({ jsonrpc: '2.0', id, result }) };
  }
}

/** As nginx does it: a connection for each call, and the next relay only if this one refuses it. */
async function post(relay: number, account: SeededAccount, params: object): Promise<any> {
  const headers = { authorization: `Bearer ${account.assistant}` };
  const call = request(`http://127.0.0.1:${ports[relay]}/${account.id}`, {
    method: 'POST',
    headers,
    agent: false,
  });
  call.on('error', () => undefined).end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'echo', params }));
  try {
    return await json(((await once(call, 'response')) as [IncomingMessage])[0]);
  } catch (error) {
    if (codeOf(error) !== 'ECONNREFUSED') return undefined;
    return post((relay + 1) % ports.length, account, params);
  }
}

async function addedTime(computers: Computer[]): Promise<void> {
  const through = (hops: number) => async (round: number) => {
    // Each account is called a few times in a row, as by a person.
    const { account, relay } = computers[Math.floor(round / 10) % computers.length]!;
    assert((await post((relay + hops) % ports.length, account, { mark: '', text: TEXT })).result);
  };
  const [own = 0, other = 0] = await interleavedMedians([through(0), through(1)], {
    rounds: 500,
    warmUps: 100,
  });
  printTable(
    `Median time of a call of 2 KB, with ${TUNNELS} tunnels open`,
    ['On the relay with the tunnel', 'On another', 'Added'],
    [[own, other, other - own].map(milliseconds)],
  );
}

/** Calls to every account through every relay. Halfway, the first relay goes. */
async function callsWhile(computers: Computer[], endFirstRelay: () => Promise<unknown>): Promise<number[]> {
  const count = { right: 0, crossed: 0, brokeUnrun: 0, brokeRun: 0 };
  const broken: string[] = [];
  const failed = new Map<string, string>();
  const moving = computers.filter(({ relay }) => relay === 0).length;
  let ended: Promise<unknown> | undefined;
  let next = 0;
  runs.clear();

  async function caller(): Promise<void> {
    for (let index = next++; index < CALLS; index = next++) {
      if (index === Math.floor(CALLS / 2)) ended = endFirstRelay();
      const { account } = computers[index % computers.length]!;
      const [mark, relay] = [randomUUID(), Math.floor(Math.random() * ports.length)];
      const reply = await post(relay, account, { mark, text: TEXT, waitMs: Math.random() * 50 });
      if (!reply && relay === 0) broken.push(mark);
      else if (!reply?.result) failed.set(mark, reply?.error?.message ?? 'The connection broke.');
      else count[reply.result.account === account.id && reply.result.mark === mark ? 'right' : 'crossed']++;
    }
  }
  const elapsed = await timed(() => Promise.all(Array.from({ length: CALLERS }, caller)));
  await ended;
  await eventually(() => assert(computers.every(({ isOnline }) => isOnline)));
  for (const mark of broken) count[runs.has(mark) ? 'brokeRun' : 'brokeUnrun']++;
  const doubled = [...runs.values()].filter((times) => times > 1).length;
  const { right, crossed, brokeUnrun, brokeRun } = count;
  const lost = failed.size;
  if (lost + crossed + doubled > 0) process.exitCode = 1;
  const causes = countBy([...failed], ([mark, said]) => `${runs.has(mark) ? 'run' : 'not run'}: ${said}`);
  for (const [cause, calls] of Object.entries(causes)) console.error(`${calls} lost, ${cause}`);
  return [moving, right, lost, crossed, doubled, brokeUnrun, brokeRun, Math.round((1000 * CALLS) / elapsed)];
}

async function main(): Promise<void> {
  const [postgres, redis] = await Promise.all([startCluster(), startRedis()]);
  const relays: Awaited<ReturnType<typeof launchRelay>>[] = [];
  const stopping = new AbortController();
  try {
    while (ports.length < 3) ports.push(await freePort());
    const env = { RELAY_DATABASE_URL: postgres.url, RELAY_REDIS_URL: redis.url };
    const accounts = await seedAccounts(env, `http://127.0.0.1:${ports[0]}`, TUNNELS);
    const launch = (port: number) => launchRelay(tempFolder(), port, env, ports[0]);
    for (const port of ports) relays.push(await launch(port));
    const memory = () => relays.map(({ child }) => String(residentMib(child.pid!)));
    const empty = memory();

    const computers = accounts.map((account, index) => new Computer(account, index % ports.length));
    for (const some of chunk(computers, 200)) {
      for (const computer of some) void computer.run(stopping.signal);
      await eventually(() => assert(some.every(({ isOnline }) => isOnline)));
    }
    printTable(
      'Resident MiB',
      ['', 'Relay 1', 'Relay 2', 'Relay 3'],
      [
        ['No tunnels', ...empty],
        [`${TUNNELS} in all`, ...memory()],
      ],
    );
    await addedTime(computers);

    const killed = await callsWhile(computers, () => relays[0]!.stop('SIGKILL'));
    // The first relay is always the one to go, so the second takes its place.
    relays[0] = await launch(ports[0]!);
    for (const list of [ports, relays] as unknown[][]) list.push(list.shift());
    for (const computer of computers) computer.relay--;
    const stopped = await callsWhile(computers, () => relays[0]!.stop('SIGTERM'));

    const measures = [
      'Tunnels that had to move',
      'Right replies',
      'Lost replies',
      'Crossed replies',
      'Calls that ran twice',
      "The caller's own connection was to that relay, and broke: call not run",
      'The same: call run',
      'Calls per second',
    ];
    printTable(
      `${CALLS} calls from ${CALLERS} callers while one of three relays goes`,
      ['Measure', 'Killed', 'Stopped'],
      measures.map((measure, row) => [measure, String(killed[row]), String(stopped[row])]),
    );
  } finally {
    stopping.abort();
    await Promise.all(relays.map((relay) => relay.stop('SIGKILL')));
    await Promise.all([postgres.remove(), redis.stop()]);
  }
}

void main();
