// Mixed calls from 20 clients, half over HTTP and half through the relay, while Anki's link, Postgres and the
// relay are dropped and restarted. Afterwards every write is looked for. It needs Postgres's programs.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { startAnki, type TestAnki } from '../test/support/anki';
import { connectClient, type TestClient } from '../test/support/client';
import { tempFolder } from '../test/support/folders';
import { queryPostgres, startCluster } from '../test/support/postgres';
import { launchHttp } from '../test/support/process';
import { overTunnel } from '../test/support/remote/processes';
import { seedNote } from '../test/support/seed';
import { Ledger, writesIn } from './support/ledger';
import { residentMib } from './support/memory';
import { printTable } from './support/table';

const CLIENTS = 20;
const CALLS_BETWEEN_FAULTS = 150;
const OUTAGE_MS = 1000;
const calls = Number(parseArgs({ options: { calls: { type: 'string', default: '10000' } } }).values.calls);

const ledger = new Ledger();

async function work(client: TestClient, ankiCard: number, storeCard: number): Promise<void> {
  const write = (tool: string, subject: string | number, args: object) =>
    ledger.write(client, tool, subject, args);
  // Duplicates are allowed, so that a doubled write shows.
  const note = { deckName: 'Default', modelName: 'Basic', allowDuplicate: true };
  const mix = [
    (text: string) => write('addNote', text, { ...note, fields: { Front: text, Back: 'b' } }),
    () => ledger.attempt(client, 'next_card', {}),
    () => write('rate_card', ankiCard, { card_id: ankiCard, rating: 1 }),
    () => ledger.attempt(client, 'present_card', { card_id: ankiCard, show_answer: true }),
    (text: string) => write('add_card', text, { front: text, back: 'b' }),
    () => ledger.attempt(client, 'due_cards', { q: 'soak' }),
    () => write('grade_card', storeCard, { card_id: storeCard, rating: 'again' }),
    () => ledger.attempt(client, 'listDecks', { includeStats: true }),
  ];
  for (let step = ankiCard; ledger.calls < calls; step++)
    await mix[step % mix.length]!(`soak-${ledger.calls}`);
}

async function writesFound(anki: TestAnki, databaseUrl: string): Promise<Map<string, number>> {
  const inAnki = await writesIn(anki);
  const inStore = await queryPostgres(
    databaseUrl,
    `select 'add_card ' || front as key, count(*) as n from cards group by front
     union all select 'grade_card ' || card_id, reps from cards`,
  );
  return new Map([...inAnki, ...inStore.map(({ key, n }): [string, number] => [key, Number(n)])]);
}

async function main(): Promise<void> {
  const [anki, postgres] = [await startAnki(), await startCluster()];
  const env = { ...anki.env, SRS_DATABASE_URL: postgres.url, ANKIMCP_HOME: tempFolder() };
  const [local, remote] = [await launchHttp({ env }), await overTunnel(env)];
  const outage = (part: { stop(): Promise<unknown>; start(): Promise<unknown> }) => async () => {
    await part.stop();
    await sleep(OUTAGE_MS);
    await part.start();
  };
  const faults = [
    () => anki.front.dropReply('addNote'),
    outage(postgres),
    () => anki.front.dropReply('answerCards'),
    outage(anki.front),
    remote.restartRelay,
  ];

  try {
    const jobs: (() => Promise<void>)[] = [];
    for (let i = 0; i < CLIENTS; i++) {
      const requestInit = { headers: { authorization: `Bearer ${remote.token}` } };
      const url = new URL(i % 2 ? remote.endpoint : local.origin);
      const client = await connectClient(new StreamableHTTPClientTransport(url, { requestInit }));
      const { card } = await seedNote(anki);
      const { card_id } = await client.call('add_card', { front: `client ${i}`, back: 'b' });
      jobs.push(() => work(client, card, card_id).finally(() => client.client.close()));
    }

    const working = Promise.all(jobs.map((job) => job()));
    const memory: string[][] = [];
    let injected = 0;
    for (let next = CALLS_BETWEEN_FAULTS; memory.length < 5; await sleep(50)) {
      if (ledger.calls >= ((memory.length + 1) * calls) / 5) {
        memory.push(
          [ledger.calls, residentMib(local.child.pid!), residentMib(remote.tunnel.child.pid!)].map(String),
        );
      }
      if (ledger.calls < next) continue;
      await faults[injected++ % faults.length]!();
      anki.front.requests = [];
      next = ledger.calls + CALLS_BETWEEN_FAULTS;
    }
    await working;

    const tools = ['addNote', 'rate_card', 'add_card', 'grade_card'];
    ledger.report(
      `${ledger.calls} calls from ${CLIENTS} clients`,
      tools,
      await writesFound(anki, postgres.url),
    );
    printTable(`Resident MiB, over ${injected} faults`, ['Calls', 'HTTP server', 'Tunnel server'], memory);
  } finally {
    await Promise.all([local.stop(), remote.stop()]);
    await Promise.all([anki.stop(), postgres.remove()]);
  }
}

void main();
