// npm run bench -- --peer path/to/anki-mcp-server [--rounds 7] [--only addon|connect|start] [--earlier path/to/ankimcp]
// Compares us with a built checkout of ankimcp/anki-mcp-server, on desktop Anki with 20,000 cards.
// Needs ANKI_DESKTOP and ANKICONNECT_ADDON_DIR, as the desktop tests do, and Node 22 or later for the peer.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { startAnki, type TestAnki, venvPython } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { root, tempFolder } from '../test/support/folders';
import { ADDON_HEADINGS, addonRows, loadingRow } from './support/addon';
import { buildLargeCollection } from './support/large-collection';
import { type Server, spawnAnkimcp, spawnServer } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, median, timed } from './support/timing';

const { values: options } = parseArgs({
  options: {
    peer: { type: 'string' },
    rounds: { type: 'string', default: '7' },
    only: { type: 'string' },
    earlier: { type: 'string' },
  },
});
const ROUNDS = Number(options.rounds);
const IDLE_MS = 3000;
const DAY = 86_400_000;

type Start = () => Promise<Server>;
type Row = string[];

function row(label: string, [ours, peer]: number[], target?: number, format = milliseconds): Row {
  if (peer === undefined) return [label, format(ours!), '', '', ''];
  const share = ours! / peer;
  const verdict = target === undefined ? '' : `${target} ${share <= target ? 'met' : 'MISSED'}`;
  return [label, format(ours!), format(peer), share.toFixed(2), verdict];
}

function residentMebibytes(pid: number): number {
  const output =
    process.platform === 'win32'
      ? execFileSync('powershell', ['-Command', `(Get-Process -Id ${pid}).WorkingSet64 -shr 10`])
      : execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]);
  return Number(output) / 1024;
}

/** Medians over fresh processes, which take turns. `measure` gives one figure for each row. */
async function overFreshServers(
  starts: Start[],
  measure: (server: Server, startMs: number) => Promise<number[]>,
): Promise<number[][]> {
  const samples = starts.map((): number[][] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, start] of starts.entries()) {
      const spawned = performance.now();
      const server = await start();
      try {
        await server.client.listTools();
        samples[index]!.push(await measure(server, performance.now() - spawned));
      } finally {
        await server.close();
      }
    }
  }
  const figures = samples[0]![0]!;
  return figures.map((_, figure) => samples.map((rounds) => median(rounds.map((sample) => sample[figure]!))));
}

async function startUp(starts: Start[]): Promise<Row[]> {
  // These servers end before ours has saved its compiled code.
  rmSync(join(root, 'dist', 'cache'), { recursive: true, force: true });
  const [first] = await overFreshServers(starts, async (_, startMs) => [startMs]);

  const saving = await starts[0]!();
  await saving.client.listTools();
  await sleep(IDLE_MS);
  await saving.close();

  const [later, memory] = await overFreshServers(starts, async (server, startMs) => {
    await sleep(IDLE_MS);
    return [startMs, residentMebibytes(server.pid)];
  });
  return [
    row('Spawn to tools/list', later!, 0.3),
    row('The same, first start after installing', first!),
    row('Memory until the first call', memory!, 0.55, (value) => `${value.toFixed(0)} MiB`),
  ];
}

async function collectionStats(starts: Start[]): Promise<Row[]> {
  const [first, repeat] = await overFreshServers(starts, async (server) => [
    await timed(() => server.call('collection_stats')),
    await timed(() => server.call('collection_stats')),
  ]);
  return [row('collection_stats', first!, 1.1), row('The same, repeated', repeat!)];
}

async function calls(servers: Server[], anki: TestAnki): Promise<Row[]> {
  const compare = (tool: string, args: () => Record<string, unknown>, rounds = ROUNDS) =>
    interleavedMedians(
      servers.map((server) => () => server.call(tool, args())),
      { rounds, warmUps: 1 },
    );
  const [card_id] = await anki.call<number[]>('findCards', { query: 'is:review' });
  const start_date = new Date(Date.now() - 29 * DAY).toISOString().slice(0, 10);
  let added = 0;
  const note = () => ({ fields: { Front: `Benchmark question ${++added}`, Back: 'Its answer' } });
  const batch = () => ({ deckName: 'Biology', modelName: 'Basic', notes: Array.from({ length: 100 }, note) });

  const rows = [
    row('review_stats, 30 days', await compare('review_stats', () => ({ start_date })), 0.3),
    row('listDecks with counts', await compare('listDecks', () => ({ includeStats: true }), ROUNDS * 5), 1.1),
    row('present_card', await compare('present_card', () => ({ card_id }), ROUNDS * 5), 1.5),
    // Last, because it changes the collection.
    row('addNotes, 100', await compare('addNotes', batch), 0.6),
  ];
  const found = await anki.call<number[]>('findNotes', { query: '"Benchmark question"' });
  assert.equal(found.length, added, 'Some notes were not added');
  return rows;
}

const TITLE = `20,000 cards and 200,000 reviews, medians of ${ROUNDS} or more`;

function spawnPeer(env: Record<string, string>): Promise<Server> {
  const script = join(options.peer!, 'dist', 'main-stdio.js');
  return spawnServer(process.execPath, [script], { ...env, NO_UPDATE_NOTIFIER: '1' });
}

async function starting(collection: string): Promise<void> {
  const anki = await startAnki({ target: 'addon', collection });
  try {
    const env = await testEnvironment(anki.env);
    const ours: Start = () => spawnAnkimcp({ ...env, ANKIMCP_HOME: env.ANKIMCP_HOME! });
    const starts = options.peer ? [ours, () => spawnPeer(env)] : [ours];
    const rows = [...(await startUp(starts)), row('Spawn to a first listDecks', await firstResult(starts))];
    if (options.earlier) {
      const earlier: Start = () =>
        spawnServer(process.execPath, [join(options.earlier!, 'dist', 'main-stdio.js')], env);
      rows.push(row('The same, beside the earlier build', await firstResult([ours, earlier]), 1));
    }
    rows.push(await due('with our add-on', env, /cards due/));
    rows.push(await due('with Anki closed', await testEnvironment(), /^$/));
    rows.push(
      await due(
        'with --collection',
        await testEnvironment({ ANKI_COLLECTION: collection, ANKI_PYTHON: venvPython }),
        /cards due/,
      ),
    );
    printTable(`Starting: ${TITLE}`, ['Measure', 'ankimcp', 'The other', 'Share', 'Target'], rows);
  } finally {
    await anki.stop();
  }
}

async function firstResult(starts: Start[]): Promise<number[]> {
  for (const start of starts) {
    const saving = await start();
    await saving.call('listDecks');
    await sleep(IDLE_MS);
    await saving.close();
  }
  const [times] = await overFreshServers(starts, async (server, startMs) => [
    startMs + (await timed(() => server.call('listDecks'))),
  ]);
  return times!;
}

async function due(label: string, env: Record<string, string>, expected: RegExp): Promise<Row> {
  const run = async () => {
    const { stdout } = await promisify(execFile)(process.execPath, [join(root, 'dist', 'cli.js'), 'due'], {
      env,
    });
    assert.match(stdout, expected);
  };
  return row(`ankimcp due, ${label}`, await interleavedMedians([run], { rounds: ROUNDS, warmUps: 1 }));
}

async function overAnkiConnect(collection: string): Promise<void> {
  const anki = await startAnki({ target: 'desktop', collection });
  const servers: Server[] = [];
  try {
    const env = await testEnvironment(anki.env);
    const starts: Start[] = [() => spawnAnkimcp({ ...env, ANKIMCP_HOME: env.ANKIMCP_HOME! })];
    if (options.peer) starts.push(() => spawnPeer(env));

    const rows = await collectionStats(starts);
    for (const start of starts) servers.push(await start());
    rows.push(...(await calls(servers, anki)));
    printTable(
      `Over AnkiConnect: ${TITLE}`,
      ['Measure', 'ankimcp', 'anki-mcp-server', 'Share', 'Target'],
      rows,
    );
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    await anki.stop();
  }
}

async function overOurAddon(collection: string): Promise<void> {
  const anki = await startAnki({ target: 'addon', collection });
  const env = await testEnvironment(anki.env);
  const ours = (link: string) => spawnAnkimcp({ ...env, ANKI_LINK: link, ANKIMCP_HOME: tempFolder() });
  const servers = {
    addon: await ours('addon'),
    connect: await ours('connect'),
    peer: options.peer ? await spawnPeer(env) : undefined,
  };
  try {
    const rows = [...(await addonRows(servers, anki, ROUNDS)), await loadingRow(anki)];
    printTable(`With both add-ons: ${TITLE}`, ADDON_HEADINGS, rows);
  } finally {
    await Promise.all(Object.values(servers).map((server) => server?.close()));
    await anki.stop();
  }
}

async function main(): Promise<void> {
  assert(!options.peer || parseInt(process.versions.node) >= 22, 'The peer needs Node 22 or later');
  assert(process.env.ANKICONNECT_ADDON_DIR, 'Set ANKICONNECT_ADDON_DIR');
  const collection = buildLargeCollection();
  const parts = { start: starting, addon: overOurAddon, connect: overAnkiConnect };
  for (const [name, part] of Object.entries(parts))
    if ((options.only ?? name) === name) await part(collection);
}

void main();
