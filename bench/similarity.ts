// npm run bench:similarity -- [--notes 20000] [--target connect|engine|desktop]
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openDatabase } from '../src/database/format';
import { buildCard } from '../src/features/store/card';
import { STORE_FORMAT } from '../src/features/store/format';
import { insertCard } from '../src/features/store/rows';
import { startAnki } from '../test/support/anki';
import type { Target } from '../test/support/anki/types';
import { tempFolder } from '../test/support/folders';
import { judgePairs } from './similarity-pairs';
import { type Server, spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, timed } from './support/timing';

const { values: options } = parseArgs({
  options: { notes: { type: 'string', default: '20000' }, target: { type: 'string', default: 'connect' } },
});
const NOTES = Number(options.notes);
const VOCABULARY = 30_000;

/** Made-up words, with a few common and most rare, as in a language. */
function word(seed: number): string {
  const rank = Math.floor(VOCABULARY ** Math.abs((Math.sin(seed) * 10_000) % 1));
  return [...(rank + 400).toString(20)].map((digit) => 'bcdfghjklmnpqrstvwxz'[parseInt(digit, 20)]).join('a');
}

function card(n: number): [front: string, back: string] {
  const [a, b, c, d, e, f] = [1, 2, 3, 4, 5, 6].map((place) => word(n * 7 + place));
  return [`What is the ${a} ${b} of ${c} in ${d} ${n.toString(36)}?`, `${e} ${f}`];
}

/** Every add is of a card that has one to be warned of, which is the costlier case. */
function reworded(n: number): [front: string, back: string] {
  const [front, back] = card(n);
  return [front.replace(/What is the (.*) in (.*)\?/, 'In $2, name the $1.'), back];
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

async function addNote(server: Server, n: number): Promise<void> {
  const [Front, Back] = reworded(n);
  const reply = await server.call('addNote', {
    deckName: 'Default',
    modelName: 'Basic',
    fields: { Front, Back },
  });
  assert.ok(JSON.parse(reply).similar, `no warning for ${Front}`);
}

async function measureAnki(): Promise<string[][]> {
  const anki = await startAnki({ target: options.target as Target });
  const cards = JSON.stringify(Array.from({ length: NOTES }, (_, n) => card(n)));
  await anki.python(`
from anki.collection import AddNoteRequest
requests = []
for fields in ${cards}:
    note = col.new_note(col.models.by_name("Basic"))
    note.fields = fields
    requests.append(AddNoteRequest(note, 1))
col.add_notes(requests)`);
  const server = await spawnAnkimcp({ ...anki.env, ANKIMCP_HOME: tempFolder() });
  try {
    await server.call('listDecks');
    const cold = await timed(() => addNote(server, 0));
    const batch = (round: number): object[] =>
      Array.from({ length: 100 }, (_, n) => reworded(100 * (round + 1) + n)).map(([Front, Back]) => ({
        fields: { Front, Back },
      }));
    const [one] = await interleavedMedians([(round) => addNote(server, round + 1)]);
    const [hundred] = await interleavedMedians(
      [(round) => server.call('addNotes', { deckName: 'Default', modelName: 'Basic', notes: batch(round) })],
      { rounds: 5, warmUps: 1 },
    );
    return [
      ['first addNote, which reads every note', milliseconds(cold)],
      ['addNote', milliseconds(one!)],
      ['addNotes, 100', milliseconds(hundred!)],
    ];
  } finally {
    await server.close();
    await anki.stop();
  }
}

async function measureStore(): Promise<string[]> {
  const home = tempFolder();
  const file = join(home, 'srs.db');
  const database = await openDatabase({ kind: 'sqlite', file }, STORE_FORMAT);
  await database.write(async (db) => {
    for (let n = 0; n < NOTES; n++) {
      const [front, back] = card(n);
      await insertCard(db, buildCard({ card_id: n + 1, front, back }, new Date()));
    }
  });
  await database.close();

  const server = await spawnAnkimcp({ ANKIMCP_HOME: home, SRS_DB: file });
  const add = async (round: number): Promise<void> => {
    const [front, back] = reworded(round);
    assert.ok(JSON.parse(await server.call('add_card', { front, back })).similar, `no warning for ${front}`);
  };
  const [median] = await interleavedMedians([add]).finally(server.close);
  return ['add_card, on SQLite', milliseconds(median!)];
}

async function main(): Promise<void> {
  printAccuracy();
  const rows = [...(await measureAnki()), await measureStore()];
  const title = `${NOTES.toLocaleString('en')} notes on the ${options.target} target: whole calls, the check included`;
  printTable(title, ['Call', 'Median'], rows);
}

void main();
