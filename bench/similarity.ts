// npm run bench:similarity -- [--target connect|engine|desktop]
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chunk } from 'es-toolkit';
import { Requests } from '../src/collection/store/requests';
import type { Session } from '../src/collection/store/session';
import { OPERATIONS } from '../src/collection/store/actions';
import { startAnki } from '../test/support/anki';
import type { Target, TestAnki } from '../test/support/anki/types';
import { tempFolder } from '../test/support/folders';
import { judgePairs } from './similarity-pairs';
import { buildLargeCollection } from './support/large-collection';
import { type Server, spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, timed } from './support/timing';

const { values: options } = parseArgs({ options: { target: { type: 'string', default: 'connect' } } });
const target = options.target as Target;
const BASIC = { deckName: 'Default', modelName: 'Basic' };

interface Sides {
  Front: string;
  Back: string;
}

/** Every timed add has a note to be warned of, which is the costlier case. */
function reordered({ Front, Back }: Sides): Sides {
  return { Front: Front.split(' ').reverse().join(' '), Back };
}

function printAccuracy(): void {
  const rows = (['tuning', 'held-out'] as const).map((set) => {
    const verdicts = judgePairs(set);
    const [same, warned] = [verdicts.filter(({ same }) => same), verdicts.filter(({ warned }) => warned)];
    const right = warned.filter(({ same }) => same).length;
    const share = (total: number): string => `${(right / total).toFixed(2)} (${right} of ${total})`;
    return [set, String(verdicts.length), share(warned.length), share(same.length)];
  });
  printTable('Model-labelled pairs, half of them near misses', ['Set', 'Pairs', 'Precision', 'Recall'], rows);
}

async function readCards(anki: TestAnki): Promise<Sides[]> {
  const rows = await anki.python<string[]>('result = col.db.list("select flds from notes")');
  return rows.map((row) => row.split('\x1f')).map(([Front = '', Back = '']) => ({ Front, Back }));
}

async function storeWith(cards: Sides[]): Promise<string> {
  const file = join(tempFolder(), 'srs.db');
  const store = await Requests.open(
    { kind: 'sqlite', file },
    { storeRetention: 0.9, storeNewPerDay: undefined },
  );
  for (const some of chunk(cards, 10_000)) {
    const notes = some.map((fields) => ({ ...BASIC, fields: { ...fields } }));
    const run = (session: Session): unknown => OPERATIONS.addNewNotes?.(session, { notes, inBulk: true });
    await store.carryOut([{ action: 'addNewNotes', params: { writes: true, run } }]);
  }
  await store.database.close();
  return file;
}

/** `servers` are the one on the large collection, then the one on an empty one. */
async function measure(servers: Server[], cards: Sides[]): Promise<string[][]> {
  const next = (): Sides => reordered(cards.shift()!);
  const calls: [label: string, tool: string, args: () => Record<string, unknown>, rounds: number][] = [
    ['addNote', 'addNote', () => ({ ...BASIC, fields: next() }), 15],
    [
      'addNotes, 100',
      'addNotes',
      () => ({ ...BASIC, notes: Array.from({ length: 100 }, () => ({ fields: next() })) }),
      5,
    ],
    ['add_card, on SQLite', 'add_card', () => asStoreCard(next()), 15],
  ];

  await servers[0]!.call('listDecks');
  const cold = await timed(() => servers[0]!.call('addNote', { ...BASIC, fields: next() }));
  const rows = [['first addNote, which reads every note', milliseconds(cold), '', '']];
  for (const [label, tool, args, rounds] of calls) {
    const contenders = servers.map((server, index) => async () => {
      const reply = await server.call(tool, args());
      assert.equal(reply.includes('"similar"'), index === 0, `${tool} gave ${reply}`);
    });
    const [large = NaN, empty = NaN] = await interleavedMedians(contenders, { rounds, warmUps: 2 });
    rows.push([label, ...[large, empty, large - empty].map(milliseconds)]);
  }
  return rows;
}

function asStoreCard({ Front, Back }: Sides): Record<string, string> {
  return { front: Front, back: Back };
}

async function main(): Promise<void> {
  printAccuracy();
  const large = await startAnki({ target, collection: buildLargeCollection() });
  const empty = await startAnki({ target });
  const cards = await readCards(large);
  const servers = [
    await spawnAnkimcp({ ...large.env, ANKIMCP_HOME: tempFolder(), SRS_DB: await storeWith(cards) }),
    await spawnAnkimcp({ ...empty.env, ANKIMCP_HOME: tempFolder(), SRS_DB: await storeWith([]) }),
  ];
  try {
    // The difference holds all that a large collection adds to a call, of which the check is a part.
    const header = ['Call', '20,000 cards', 'Empty at first', 'Difference'];
    printTable(`Medians over stdio, on the ${target} target`, header, await measure(servers, cards));
  } finally {
    for (const server of servers) await server.close();
    await Promise.all([large.stop(), empty.stop()]);
  }
}

void main();
