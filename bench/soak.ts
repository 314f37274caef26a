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
import { residentMib } from './support/memory';
import { printTable } from './support/table';

const CLIENTS = 20;
const CALLS_BETWEEN_FAULTS = 150;
const OUTAGE_MS = 1000;
const calls = Number(parseArgs({ options: { calls: { type: 'string', default: '10000' } } }).values.calls);

type Outcome = 'acknowledged' | 'refused' | 'unknown';
/** By what was written to, such as `addNote soak-7` or `rate_card 123`. */
const ledger = new Map<string, Record<Outcome, number>>();
let made = 0;

async function attempt(client: TestClient, tool: string, args: object): Promise<Outcome> {
  made++;
  const result = await client.raw(tool, args).catch(() => undefined);
  if (result && !result.isError) return 'acknowledged';
  await sleep(250);
  // Only a tool's own error can promise that nothing happened.
  return !result || /unknown|may or may not/i.test(result.content[0].text) ? 'unknown' : 'refused';
}

async function work(client: TestClient, ankiCard: number, storeCard: number): Promise<void> {
  const write = async (tool: string, subject: string | number, args: object): Promise<void> => {
    const key = `${tool} ${subject}`;
    if (!ledger.has(key)) ledger.set(key, { acknowledged: 0, refused: 0, unknown: 0 });
    ledger.get(key)![await attempt(client, tool, args)]++;
  };
  // Duplicates are allowed, so that a doubled write shows.
  const note = { deckName: 'Default', modelName: 'Basic', allowDuplicate: true };
  const mix = [
    (text: string) => write('addNote', text, { ...note, fields: { Front: text, Back: 'b' } }),
    () => attempt(client, 'next_card', {}),
    () => write('rate_card', ankiCard, { card_id: ankiCard, rating: 1 }),
    () => attempt(client, 'present_card', { card_id: ankiCard, show_answer: true }),
    (text: string) => write('add_card', text, { front: text, back: 'b' }),
    () => attempt(client, 'due_cards', { q: 'soak' }),
    () => write('grade_card', storeCard, { card_id: storeCard, rating: 'again' }),
    () => attempt(client, 'listDecks', { includeStats: true }),
  ];
  for (let step = ankiCard; made < calls; step++) await mix[step % mix.length]!(`soak-${made}`);
}

async function writesFound(anki: TestAnki, databaseUrl: string): Promise<Map<string, number>> {
  const inAnki = await anki.python<[string, number][]>(`
result = col.db.all("select 'addNote ' || sfld, count() from notes group by sfld")
result += col.db.all("select 'rate_card ' || cid, count() from revlog group by cid")`);
  const inStore = await queryPostgres(
    databaseUrl,
    `select 'add_card ' || front as key, count(*) as n from cards group by front
     union all select 'grade_card ' || card_id, reps from cards`,
  );
  return new Map([...inAnki, ...inStore.map(({ key, n }): [string, number] => [key, Number(n)])]);
}

function report(found: Map<string, number>): void {
  const rows = ['addNote', 'rate_card', 'add_card', 'grade_card'].map((tool) => {
    const totals = { acknowledged: 0, refused: 0, unknown: 0, lost: 0, doubled: 0 };
    for (const [key, { acknowledged, refused, unknown }] of ledger) {
      if (!key.startsWith(`${tool} `)) continue;
      const count = found.get(key) ?? 0;
      totals.acknowledged += acknowledged;
      totals.refused += refused;
      totals.unknown += unknown;
      totals.lost += Math.max(0, acknowledged - count);
      totals.doubled += Math.max(0, count - acknowledged - unknown);
    }
    if (totals.lost + totals.doubled > 0 || totals.acknowledged === 0) process.exitCode = 1;
    return [tool, ...Object.values(totals).map(String)];
  });
  const header = ['Write', 'Acknowledged', 'Refused', 'Outcome unknown', 'Lost', 'Doubled or unannounced'];
  printTable(`${made} calls from ${CLIENTS} clients`, header, rows);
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
      if (made >= ((memory.length + 1) * calls) / 5) {
        memory.push([made, residentMib(local.child.pid!), residentMib(remote.tunnel.child.pid!)].map(String));
      }
      if (made < next) continue;
      await faults[injected++ % faults.length]!();
      anki.front.requests = [];
      next = made + CALLS_BETWEEN_FAULTS;
    }
    await working;

    report(await writesFound(anki, postgres.url));
    printTable(`Resident MiB, over ${injected} faults`, ['Calls', 'HTTP server', 'Tunnel server'], memory);
  } finally {
    await Promise.all([local.stop(), remote.stop()]);
    await Promise.all([anki.stop(), postgres.remove()]);
  }
}

void main();
