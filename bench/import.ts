// npm run bench:import -- [--rows 10000] [--rounds 3] [--desktop | --store]
// --desktop adds real Anki, from ANKI_DESKTOP and ANKICONNECT_ADDON_DIR. --store runs the built-in store alone.
import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startAnki, type Target } from '../test/support/anki';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { median, timed } from './support/timing';

const { values: options } = parseArgs({
  options: {
    rows: { type: 'string', default: '10000' },
    rounds: { type: 'string', default: '3' },
    desktop: { type: 'boolean' },
    store: { type: 'boolean' },
  },
});
const ROWS = Number(options.rows);
const FEW_ROWS = 1000;
const ROUNDS = Number(options.rounds);
const CASES = [
  `import ${ROWS} rows into a new deck`,
  'import them again (all skipped)',
  'export them as csv',
  'export them as markdown',
  'export them as apkg',
  `import ${FEW_ROWS} more into that deck`,
];

async function writeList(path: string, count: number, word: string): Promise<void> {
  const rows = Array.from(
    { length: count },
    (_, n) => `${word} ${n},"meaning ${n}, in its usual sense",list`,
  );
  await writeFile(path, ['Word,Meaning,Tags', ...rows].join('\n'));
}

/** Each case once, on an empty collection and a server that has only just started. */
async function round(target: Target | 'store'): Promise<number[]> {
  const home = await mkdtemp(join(tmpdir(), 'ankimcp-bench-'));
  const [list, more] = [join(home, 'list.csv'), join(home, 'more.csv')];
  await Promise.all([writeList(list, ROWS, 'word'), writeList(more, FEW_ROWS, 'term')]);
  const anki = target === 'store' ? undefined : await startAnki({ target });
  const env = anki?.env ?? { TOOLSETS: 'store', SRS_DB: join(home, 'srs.db') };
  const server = await spawnAnkimcp({ ...env, ANKIMCP_HOME: home });
  const time = (
    tool: string,
    args: Record<string, unknown>,
    key: string,
    expected: number,
  ): Promise<number> =>
    timed(async () => assert.equal(JSON.parse(await server.call(tool, args))[key], expected));
  try {
    await server.call(anki ? 'listDecks' : 'stats');
    return [
      await time('import_notes', { path: list, deck_name: 'Words' }, 'created', ROWS),
      await time('import_notes', { path: list, deck_name: 'Words' }, 'skipped', ROWS),
      await time('export_notes', { query: 'deck:Words', format: 'csv' }, 'count', ROWS),
      await time('export_notes', { query: 'deck:Words', format: 'markdown' }, 'count', ROWS),
      await time('export_notes', { query: 'deck:Words', format: 'apkg' }, 'count', ROWS),
      await time('import_notes', { path: more, deck_name: 'Words' }, 'created', FEW_ROWS),
    ];
  } finally {
    await server.client.close();
    await anki?.stop();
    await rm(home, { recursive: true, force: true });
  }
}

async function main(): Promise<void> {
  const inAnki: Target[] = options.desktop ? ['engine', 'desktop'] : ['engine'];
  const targets = [...(options.store ? [] : inAnki), 'store' as const];
  const rows = CASES.map((label) => [label]);
  for (const target of targets) {
    const rounds: number[][] = [];
    while (rounds.length < ROUNDS) rounds.push(await round(target));
    rows.forEach((row, at) => row.push(milliseconds(median(rounds.map((times) => times[at]!)))));
  }
  printTable(`Import and export, with the journal on, medians of ${ROUNDS}`, ['Case', ...targets], rows);
}

void main();
