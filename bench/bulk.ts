// Whole-collection work on 20,000 cards and on ten times as many. Arguments choose the sizes, as in "1" or
// "1 10". Set ANKI_DESKTOP to measure our add-on too.
import assert from 'node:assert/strict';
import { startAnki, type Target } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { tokensOf } from '../test/support/tokens';
import { buildLargeCollection } from './support/large-collection';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { median, timed } from './support/timing';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const HALF = ['Anatomy', 'Biology', 'Chemistry', 'French', 'Geography']
  .map((name) => `deck:${name}`)
  .join(' or ');
const TARGETS = {
  'suspend, half of the cards': '1 s',
  'Undoing that': '2 s',
  'find_replace, half of the notes': '3 s',
  'Undoing the replacement': '6 s',
  check_collection: '3 s',
};
type Row = keyof typeof TARGETS;

async function measure(target: Target, collection: string, scale: number) {
  const anki = await startAnki({ target, collection });
  const environment = await testEnvironment(anki.env);
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });
  const results = new Map<string, { times: number[]; tokens: number }>();
  async function run(row: Row, tool: string, args: Record<string, unknown>) {
    let reply: Record<string, unknown> = {};
    const time = await timed(async () => {
      // A long undo stops after a while, and asks to be repeated.
      do reply = JSON.parse(await server.call(tool, args));
      while (reply.remaining);
    });
    results.set(row, { times: [...(results.get(row)?.times ?? []), time], tokens: tokensOf(reply) });
    return reply;
  }
  try {
    await anki.python('col.sched.unsuspend_cards(col.find_cards("is:suspended"))');
    // The first write also makes the day's backup.
    await server.call('createDeck', { deckName: 'Warm-up' });
    const undo = async (row: Row, { changeId }: Record<string, unknown>) =>
      assert.equal((await run(row, 'undo_change', { change_id: changeId })).warning, undefined);
    for (let round = 0; round < ROUNDS; round++) {
      assert.equal((await run('check_collection', 'check_collection', {})).notes, 20_000 * scale);
      const suspended = await run('suspend, half of the cards', 'suspend', { query: HALF });
      assert.ok(Number(suspended.cardsChanged) > 9500 * scale);
      await undo('Undoing that', suspended);
      const replaced = await run('find_replace, half of the notes', 'find_replace', {
        query: HALF,
        find: ')?',
        replace: ')!',
      });
      assert.equal(replaced.updated, suspended.cardsChanged);
      await undo('Undoing the replacement', replaced);
    }
    return results;
  } finally {
    await server.close();
    await anki.stop();
  }
}

async function main(): Promise<void> {
  const scales = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10];
  const collections = scales.map(buildLargeCollection);
  const targets: Target[] = process.env.ANKI_DESKTOP ? ['engine', 'addon'] : ['engine'];
  for (const target of targets) {
    const sizes: Awaited<ReturnType<typeof measure>>[] = [];
    for (const [i, scale] of scales.entries()) sizes.push(await measure(target, collections[i]!, scale));
    const rows = Object.entries(TARGETS).map(([row, goal]) => {
      const times = sizes.map((size) => median(size.get(row)!.times));
      const tokens = Math.max(...sizes.map((size) => size.get(row)!.tokens));
      return [row, goal, ...times.map(milliseconds), (times.at(-1)! / times[0]!).toFixed(1), String(tokens)];
    });
    const headings = scales.map((scale) => `${(20_000 * scale).toLocaleString('en')} cards`);
    printTable(
      `On the ${target}, medians of ${ROUNDS}`,
      ['Call', 'Target', ...headings, 'Growth', 'Reply tokens'],
      rows,
    );
  }
}

void main();
