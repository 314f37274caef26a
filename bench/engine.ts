// npm run bench:engine
import assert from 'node:assert/strict';
import { venvPython } from '../test/support/anki';
import { tempFolder } from '../test/support/folders';
import { buildLargeCollection } from './support/large-collection';
import { residentMib } from './support/memory';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, median, timed } from './support/timing';

const STARTS = 7;
const MONTH_AGO = new Date(Date.now() - 30 * 86_400_000).toISOString().slice(0, 10);

const hundredNotes = (round: number) => ({
  deckName: 'Biology',
  modelName: 'Basic',
  notes: Array.from({ length: 100 }, (_, n) => ({
    fields: { Front: `What is specimen ${round}-${n} an example of?`, Back: `Kind ${n}` },
  })),
});

const CASES: [label: string, tool: string, args: (round: number) => Record<string, unknown>, goal: string][] =
  [
    ['collection_stats', 'collection_stats', () => ({}), '300 ms'],
    ['review_stats, 30 days', 'review_stats', () => ({ start_date: MONTH_AGO }), '300 ms'],
    ['deckStats', 'deckStats', () => ({ deck: 'Biology' }), ''],
    ['addNotes of 100', 'addNotes', hundredNotes, '150 ms'],
  ];

async function main(): Promise<void> {
  const env = {
    ANKIMCP_HOME: tempFolder(),
    ANKI_COLLECTION: buildLargeCollection(),
    ANKI_PYTHON: venvPython,
  };
  const starts: number[] = [];
  for (let start = 0; start < STARTS; start++) {
    const began = performance.now();
    const server = await spawnAnkimcp(env);
    await server.call('listDecks', { includeStats: true });
    starts.push(performance.now() - began);
    await server.close();
  }
  const rows = [['Spawn to first answer', milliseconds(median(starts)), '1500 ms']];

  const server = await spawnAnkimcp(env);
  try {
    for (const [label, tool, args, goal] of CASES) {
      const [time] = await interleavedMedians([(round) => server.call(tool, args(round))]);
      rows.push([label, milliseconds(time!), goal]);
    }
    assert.equal(JSON.parse(await server.call('addNotes', hundredNotes(-1))).created, 100);
    rows.push(['Memory after those, with the bridge', `${residentMib(server.pid)} MiB`, '300 MiB']);
    rows.push(['optimize_fsrs, once', milliseconds(await timed(() => server.call('optimize_fsrs'))), '']);
  } finally {
    await server.close();
  }
  printTable(
    '--collection on 20,000 cards and 200,000 reviews, medians over stdio',
    ['', 'ankimcp', 'Goal'],
    rows,
  );
}

void main();
