// The same calls on 20,000 cards and on ten times as many. Set ANKI_DESKTOP and ANKICONNECT_ADDON_DIR to
// measure desktop Anki too.
import { startAnki, type Target } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { buildLargeCollection } from './support/large-collection';
import { residentMib } from './support/memory';
import { spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians } from './support/timing';

const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

/** Words that no card holds would be answered at once, so these are taken from the notes. */
const POINTS = 'result = col.db.list("select sfld from notes limit 100")';

type Args = (round: number, points: string[]) => Record<string, unknown>;

const CALLS: [label: string, tool: string, args: Args][] = [
  ['listDecks with counts', 'listDecks', () => ({ includeStats: true })],
  ['next_card', 'next_card', () => ({})],
  ['get_due_cards', 'get_due_cards', () => ({})],
  ['weak_cards', 'weak_cards', () => ({})],
  ['findNotes, all', 'findNotes', () => ({ query: 'deck:*' })],
  ['collection_stats', 'collection_stats', () => ({})],
  ['review_stats, 30 days', 'review_stats', () => ({ start_date: daysAgo(29) })],
  ['review_stats, a year', 'review_stats', () => ({ start_date: daysAgo(364) })],
  ['check_collection', 'check_collection', () => ({})],
  ['forecast_workload, a year', 'forecast_workload', () => ({ days: 365 })],
  [
    'reschedule_cards, dry run',
    'reschedule_cards',
    () => ({ query: 'deck:*', goal: 'spread', days: 14, dry_run: true }),
  ],
  [
    'addNote',
    'addNote',
    (round) => ({ deckName: 'Biology', modelName: 'Basic', fields: { Front: `new ${round}` } }),
  ],
  ['match_notes, 100 points', 'match_notes', (_, texts) => ({ texts })],
];

async function measure(target: Target, collection: string) {
  const anki = await startAnki({ target, collection });
  const environment = await testEnvironment(anki.env);
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });
  try {
    const points = await anki.python<string[]>(POINTS);
    const results = [];
    let memory = 0;
    for (const [, tool, args] of CALLS) {
      // Each of the first adds reads another 31,000 notes for the similarity check.
      const warmUps = tool === 'addNote' ? 8 : 1;
      let characters = 0;
      const call = async (round: number) =>
        (characters = (await server.call(tool, args(round, points))).length);
      const [time] = await interleavedMedians([call], { rounds: 3, warmUps });
      results.push({ time: time!, characters });
      memory = Math.max(memory, residentMib(server.pid));
    }
    return { results, memory };
  } finally {
    await server.close();
    await anki.stop();
  }
}

async function main(): Promise<void> {
  const collections = [buildLargeCollection(1), buildLargeCollection(10)] as const;
  const targets: Target[] = process.env.ANKI_DESKTOP ? ['engine', 'addon', 'desktop'] : ['engine'];
  for (const target of targets) {
    const [usual, large] = [await measure(target, collections[0]), await measure(target, collections[1])];
    const rows = CALLS.map(([label], i) => {
      const [a, b] = [usual.results[i]!, large.results[i]!];
      const reply = `${a.characters}, ${b.characters}`;
      return [label, milliseconds(a.time), milliseconds(b.time), (b.time / a.time).toFixed(1), reply];
    });
    const growth = (large.memory / usual.memory).toFixed(1);
    rows.push(['Most memory after a call', `${usual.memory} MiB`, `${large.memory} MiB`, growth, '']);
    printTable(
      `On the ${target}, medians of 3`,
      ['Call', '20,000 cards', '200,000 cards', 'Growth', 'Reply characters'],
      rows,
    );
  }
}

void main();
