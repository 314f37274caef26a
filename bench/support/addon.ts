// The part of `npm run bench` that runs on an Anki with both our add-on and AnkiConnect.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestAnki } from '../../test/support/anki';
import type { Server } from './server';
import { milliseconds } from './table';
import { median, timed } from './timing';

/** Anki redraws after a write, and the next contender must not pay for that. */
const SETTLE_MS = 500;
const DAY = 86_400_000;

export interface Contenders {
  addon: Server;
  connect: Server;
  peer?: Server;
}

type Work = (server: Server) => Promise<unknown>;

export const ADDON_HEADINGS = ['Measure', 'Our add-on', 'AnkiConnect', 'anki-mcp-server', 'Share', 'Target'];

export async function addonRows(servers: Contenders, anki: TestAnki, rounds: number): Promise<string[][]> {
  async function row(label: string, against: 'peer' | 'connect', target: number, work: Work, pause = 0) {
    const racing = [servers.addon, servers.connect, against === 'peer' && servers.peer].filter(
      (each) => !!each,
    );
    const samples = racing.map((): number[] => []);
    for (let round = 0; round <= rounds; round++) {
      for (const [index, server] of racing.entries()) {
        const elapsed = await timed(() => work(server));
        if (round > 0) samples[index]!.push(elapsed);
        await sleep(pause);
      }
    }
    const times = samples.map(median);
    const share = times[0]! / times[against === 'peer' ? 2 : 1]!;
    const verdict = share ? [share.toFixed(2), `${target} ${share <= target ? 'met' : 'MISSED'}`] : ['', ''];
    return [label, ...[0, 1, 2].map((index) => (times[index] ? milliseconds(times[index]) : '')), ...verdict];
  }

  const call =
    (tool: string, args: () => Record<string, unknown> = () => ({})): Work =>
    (server) =>
      server.call(tool, args());
  const [card_id] = await anki.call<number[]>('findCards', { query: 'is:review' });
  const [id] = await anki.call<number[]>('findNotes', { query: 'is:new' });
  const start_date = new Date(Date.now() - 29 * DAY).toISOString().slice(0, 10);
  let serial = 0;
  const edit = () => ({ note: { id, fields: { Back: `Edit ${++serial}` } } });
  let added = 0;
  const note = () => ({ fields: { Front: `Benchmark question ${++added}`, Back: 'Its answer' } });
  const batch = () => ({ deckName: 'Biology', modelName: 'Basic', notes: Array.from({ length: 100 }, note) });
  const review: Work = async (server) => {
    const { card } = JSON.parse(await server.call('next_card'));
    await server.call('rate_card', { card_id: card.cardId, rating: 3, next: true });
  };

  const rows = [
    await row(
      'review_stats, 30 days',
      'peer',
      0.05,
      call('review_stats', () => ({ start_date })),
    ),
    await row('collection_stats', 'peer', 0.1, call('collection_stats')),
    await row(
      'listDecks with counts',
      'peer',
      0.4,
      call('listDecks', () => ({ includeStats: true })),
    ),
    await row(
      'present_card',
      'peer',
      0.5,
      call('present_card', () => ({ card_id })),
    ),
    await row('next_card', 'connect', 0.25, call('next_card')),
    await row('next_card, then rate_card with next', 'connect', 0.3, review, SETTLE_MS),
    await row('updateNoteFields', 'peer', 0.8, call('updateNoteFields', edit), SETTLE_MS),
    await row('addNotes, 100', 'peer', 0.1, call('addNotes', batch), SETTLE_MS),
  ];
  const found = await anki.call<number[]>('findNotes', { query: '"Benchmark question"' });
  assert.equal(found.length, added, 'Some notes were not added');
  return rows;
}

/** Loads the add-on again from its files, as Anki does at its start. Each copy stays, so this comes last. */
export async function loadingRow(anki: TestAnki): Promise<string[]> {
  const times = await anki.python<number[]>(`
    import importlib, sys, time
    result = []
    for _ in range(5):
        for name in [name for name in sys.modules if name.split(".")[0] == "ankimcp"]:
            del sys.modules[name]
        began = time.perf_counter()
        importlib.import_module("ankimcp")
        result.append((time.perf_counter() - began) * 1000)`);
  return ['Loading the add-on', milliseconds(median(times)), '', '', '', '50 ms'];
}
