// npm run bench:large -- [--rows 200000] [--notes 100000] [--cards 20000,200000]
// Very large changes with --collection: their time, the longest wait for a ping meanwhile, and memory.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { venvPython } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { tempFolder } from '../test/support/folders';
import { buildLargeCollection } from './support/large-collection';
import { type Server, spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { timed } from './support/timing';

const { values: options } = parseArgs({
  options: {
    rows: { type: 'string', default: '200000' },
    notes: { type: 'string', default: '100000' },
    cards: { type: 'string', default: '20000,200000' },
  },
});

type Result = { changeId: string; remaining?: number; created: number };
const table: string[][] = [];

async function serve(home: string, collection = 'true'): Promise<Server> {
  const environment = await testEnvironment({
    ANKIMCP_HOME: home,
    ANKI_COLLECTION: collection,
    ANKI_PYTHON: venvPython,
  });
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: home });
  await server.call('listDecks');
  return server;
}

/** The most memory that a process and its children have each had, in MiB. Linux only. */
function peakMemory(pid: number): number {
  const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((total, child) => total + peakMemory(Number(child)), own);
}

/** Makes each call, and repeats it for as long as it says that something remains. */
async function measure(
  label: string,
  server: Server,
  tool: string,
  calls: Record<string, unknown>[],
): Promise<Result[]> {
  const results: Result[] = [];
  let [longestPing, isDone] = [0, false];
  const pinging = (async (): Promise<void> => {
    while (!isDone)
      longestPing = Math.max(longestPing, await timed(() => server.client.ping()).finally(() => sleep(50)));
  })();
  const time = await timed(async () => {
    for (const args of calls) {
      do results.push(JSON.parse(await server.call(tool, args)));
      while (results.at(-1)?.remaining);
    }
  });
  isDone = true;
  await pinging;
  table.push([
    label,
    milliseconds(time),
    String(results.length),
    milliseconds(longestPing),
    `${peakMemory(server.pid).toFixed(0)} MiB`,
  ]);
  return results;
}

function writeList(home: string, text: string): string {
  writeFileSync(join(home, 'list.csv'), text);
  return join(home, 'list.csv');
}

const rowsOf = (length: number): string =>
  Array.from({ length }, (_, n) => `word ${n},"meaning ${n}, in its usual sense"`).join('\n');

async function importAndUndo(rows: number): Promise<void> {
  const home = tempFolder();
  const server = await serve(home);
  await measure('Two rows and 100,000 blank lines', server, 'import_notes', [
    { text: `a,b${'\n'.repeat(100_000)}c,d` },
  ]);
  const imports = await measure(`Import ${rows} rows`, server, 'import_notes', [
    { path: writeList(home, rowsOf(rows)) },
  ]);
  assert.equal(
    imports.reduce((total, { created }) => total + created, 0),
    rows,
  );
  await measure(
    'Undo that',
    server,
    'undo_change',
    imports.reverse().map(({ changeId }) => ({ change_id: changeId })),
  );
  await server.close();
}

async function changeField(notes: number): Promise<void> {
  const home = tempFolder();
  const filling = await serve(home);
  const path = writeList(home, rowsOf(notes));
  while (JSON.parse(await filling.call('import_notes', { path })).remaining);
  await filling.close();

  const server = await serve(home);
  const field = { modelName: 'Basic', fieldName: 'Back', confirmDeletion: true };
  const [removal] = await measure(`Remove a field of ${notes} notes`, server, 'removeModelField', [field]);
  await measure('Undo that', server, 'undo_change', [{ change_id: removal?.changeId }]);
  await server.close();
}

/** The studied collection of the other benchmarks, with all of its decks under one. */
async function deleteAndRestore(cards: number): Promise<void> {
  const file = buildLargeCollection(cards / 20_000);
  const tops = '[each.id for each in col.decks.all_names_and_ids() if each.id > 1 and "::" not in each.name]';
  onCollection(file, `col.decks.reparent(${tops}, col.decks.id("All"))`);
  const server = await serve(tempFolder(), file);
  const deck = { deck_name: 'All', confirmDeletion: true };
  const [deletion] = await measure(`Delete a deck of ${cards} cards`, server, 'delete_deck', [deck]);
  await measure('Undo that', server, 'undo_change', [{ change_id: deletion?.changeId }]);
  await server.close();
  assert.equal(Number(onCollection(file, 'print(col.card_count())')), cards);
}

function onCollection(file: string, code: string): string {
  const script = `import sys, anki.collection; col = anki.collection.Collection(sys.argv[1]); ${code}; col.close()`;
  return execFileSync(venvPython, ['-c', script, file], { encoding: 'utf8' });
}

async function main(): Promise<void> {
  if (Number(options.rows)) await importAndUndo(Number(options.rows));
  if (Number(options.notes)) await changeField(Number(options.notes));
  for (const cards of options.cards.split(',').map(Number)) if (cards) await deleteAndRestore(cards);
  printTable('Very large changes', ['Case', 'Time', 'Calls', 'Longest ping', 'Most memory so far'], table);
}

void main();
