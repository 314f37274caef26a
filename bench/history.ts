// Times deleting and undoing, and what recording costs. Set ANKI_DESKTOP and ANKICONNECT_ADDON_DIR to include desktop Anki.
import { startAnki, type Target, type TestAnki } from '../test/support/anki';
import { testEnvironment } from '../test/support/environment';
import { buildLargeCollection } from './support/large-collection';
import { type Server, spawnAnkimcp } from './support/server';
import { milliseconds, printTable } from './support/table';
import { interleavedMedians, median, timed } from './support/timing';

const DELETIONS = 5;

const ONE_DECK_WITH_PICTURES = `
import os
for note in col.db.list("select id from notes"):
    with open(os.path.join(col.media.dir(), f"{note}.jpg"), "wb") as file:
        file.write(os.urandom(10_000))
col.db.execute("""update notes set flds = flds || '<img src="' || id || '.jpg">'""")
col.db.execute("update cards set did = ?", col.decks.id("Biology"))`;

async function serve(anki: TestAnki, journal: boolean): Promise<Server> {
  const environment = await testEnvironment({ ...anki.env, ANKIMCP_JOURNAL: String(journal) });
  const server = await spawnAnkimcp({ ...environment, ANKIMCP_HOME: environment.ANKIMCP_HOME! });
  await server.call('addTags', {
    notes: await anki.call('findNotes', { query: 'deck:*' }).then((ids) => ids.slice(-1)),
    tags: 'warm',
  });
  return server;
}

async function deletions(server: Server, notes: number[]): Promise<Record<string, string>> {
  const [deleting, undoing]: [number[], number[]] = [[], []];
  for (let round = 0; round < DELETIONS; round++) {
    const request = { notes: notes.slice(round * 100, round * 100 + 100), confirmDeletion: true };
    let result = { changeId: '', warning: undefined };
    deleting.push(await timed(async () => (result = JSON.parse(await server.call('deleteNotes', request)))));
    if (result.warning) throw new Error(`The backup was not exact: ${result.warning}`);
    undoing.push(await timed(() => server.call('undo_change', { change_id: result.changeId })));
  }
  return {
    'deleteNotes of 100, first call': milliseconds(deleting[0]!),
    'deleteNotes of 100': milliseconds(median(deleting)),
    'undo_change of that': milliseconds(median(undoing)),
  };
}

async function writes(servers: Server[], id: number, card: number): Promise<Record<string, string>> {
  let serial = 0;
  const calls = {
    updateNoteFields: () => ({ note: { id, fields: { Back: `back ${++serial}` } } }),
    addTags: () => ({ notes: [id], tags: `tag${++serial}` }),
    set_flag: () => ({ cards: [card], flag: ++serial % 7 }),
  };
  const rows: Record<string, string> = {};
  for (const [tool, args] of Object.entries(calls)) {
    const times = await interleavedMedians(servers.map((server) => () => server.call(tool, args())));
    rows[`${tool}, journal on / off`] = times.map(milliseconds).join(' / ');
  }
  return rows;
}

async function measure(target: Target, collection: string): Promise<Record<string, string>> {
  const anki = await startAnki({ target, collection });
  const servers: Server[] = [];
  try {
    await anki.python(ONE_DECK_WITH_PICTURES);
    const notes: number[] = await anki.call('findNotes', { query: 'deck:Biology' });
    const [card] = await anki.call('findCards', { query: `nid:${notes[0]}` });
    servers.push(await serve(anki, true), await serve(anki, false));
    return { ...(await deletions(servers[0]!, notes)), ...(await writes(servers, notes[0]!, card)) };
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    await anki.stop();
  }
}

async function main(): Promise<void> {
  const collection = buildLargeCollection();
  const targets: Target[] = process.env.ANKI_DESKTOP ? ['engine', 'desktop'] : ['engine'];
  const columns: Record<string, string>[] = [];
  for (const target of targets) columns.push(await measure(target, collection));
  const rows = Object.keys(columns[0]!).map((name) => [name, ...columns.map((column) => column[name]!)]);
  printTable('Undo in a deck of 20,000 cards with a 10 KB picture each, medians', ['Call', ...targets], rows);
}

void main();
