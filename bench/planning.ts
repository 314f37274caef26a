// How long a forecast and each kind of plan take. Set ANKI_DESKTOP to measure our add-on too.
import assert from 'node:assert/strict';
import { startAnki, type Target } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { ankiDate } from '../test/support/planning';
import { tokensOf } from '../test/support/tokens';
import { buildLargeCollection } from './support/large-collection';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { median, timed } from './support/timing';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const MOVED = 5000;

type Json = Record<string, unknown>;

async function measure(target: Target, collection: string): Promise<string[][]> {
  const anki = await startAnki({ target, collection });
  const environment = await testEnvironment(anki.env);
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });

  async function row(label: string, goal: string, tool: string, args: Json, check: (reply: Json) => void) {
    const times: number[] = [];
    let reply: Json = {};
    for (let round = 0; round < ROUNDS; round++) {
      times.push(await timed(async () => (reply = JSON.parse(await server.call(tool, args)))));
      check(reply);
      if (reply.changeId) await server.call('undo_change', { change_id: reply.changeId });
    }
    return [label, goal, milliseconds(times[0]!), milliseconds(median(times)), String(tokensOf(reply))];
  }

  const forecast = (label: string, changes: Json) =>
    row(label, '3 s', 'forecast_workload', { days: 365, ...changes }, ({ cards }) =>
      assert.equal(cards, 20_000),
    );

  /** The cards are first made due so many days from today, as SQL, and last seen 40 days before that. */
  async function plan(label: string, due: string, goal: Json) {
    await anki.python(`
col.db.execute(f"""update cards set flags = 1, due = {col.sched.today} + ${due}, ivl = 40,
    data = json_set(data, '$.s', 20 + id % 41, '$.lrt', {col.sched.day_cutoff} - 3600 + (${due} - 40) * 86400)
    where id in (select id from cards where type = 2 order by id limit ${MOVED})""")`);
    return row(label, '2 s', 'reschedule_cards', { query: 'flag:1', ...goal }, ({ moved }) =>
      assert.equal(moved, MOVED),
    );
  }

  try {
    // The first write also makes the day's backup.
    await server.call('createDeck', { deckName: 'Warm-up' });
    const [from, to, date] = [await ankiDate(anki, 5), await ankiDate(anki, 18), await ankiDate(anki, 12)];
    return [
      await forecast("A year's forecast, 20,000 cards", {}),
      await forecast('The same, beside another retention', { desired_retention: 0.85 }),
      await plan('Spreading 5,000 cards over 30 days', '-1 - id % 30', { goal: 'spread', days: 30 }),
      await plan('Clearing 5,000 from a break', '5 + id % 14', { goal: 'break', from, to }),
      await plan('Bringing 5,000 before an exam', '12 + id % 7', { goal: 'exam', date, max_per_day: 999 }),
    ];
  } finally {
    await server.close();
    await anki.stop();
  }
}

async function main(): Promise<void> {
  const collection = buildLargeCollection();
  const targets: Target[] = process.env.ANKI_DESKTOP ? ['engine', 'addon'] : ['engine'];
  for (const target of targets) {
    const headings = ['Call', 'Target', 'First', `Median of ${ROUNDS}`, 'Reply tokens'];
    printTable(`On the ${target}`, headings, await measure(target, collection));
  }
}

void main();
