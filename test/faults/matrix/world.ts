import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startAnki } from '../../support/anki';
import { tempFolder } from '../../support/folders';
import { type Aim, type Deed } from './person';
import { MortalServer } from './server';
import type { State } from './state';

type NoteName = 'pictured' | 'lent' | 'cloze' | 'unseen' | 'basic' | 'overdue' | 'suspended' | 'fresh';

/** What fixture.py made, and the store's cards. */
export type Fixture = Record<NoteName, { id: number; cards: number[] }> & {
  stored: Record<'studied' | 'fresh' | 'suspended', number>;
};

export type World = Awaited<ReturnType<typeof startWorld>>;

// Most of a cell's time would go on drawing the list of decks, and on AnkiConnect's wait of 25 ms for a request.
const HURRY = `
import sys
if "mw" in globals():
    mw.deckBrowser.refresh = mw.toolbar.update_sync_status = mw.fade_out_webview = lambda: None
if "2055492159" in sys.modules:
    sys.modules["2055492159"].ac.timer.setInterval(1)`;

/** One Anki, one store and one server, which hold the fixture again after each `reset`. */
export async function startWorld(environment = {}) {
  const anki = await startAnki();
  const [home, storeFile] = [tempFolder(), join(tempFolder(), 'srs.db')];
  const server = new MortalServer({ ...anki.env, ...environment, ANKIMCP_HOME: home, SRS_DB: storeFile });
  await server.start();
  await anki.python(HURRY);

  const stored = await fillStore(server);
  const notes = await anki.python(`
import sys
sys.path.append(${JSON.stringify(join(__dirname, 'python'))})
import fixture, world
result = fixture.build(col)
world.current = world.World(col, ${JSON.stringify(storeFile)})
world.current.save("fixture")`);
  const ask = (method: string, ...args: unknown[]) =>
    anki.python(`import world; result = world.current.${method}(*${JSON.stringify(args)})`);

  return {
    anki,
    server,
    fixture: { ...notes, stored } as Fixture,
    read: (): Promise<State> => ask('read'),
    act: (deed: Deed, aim: Aim) => ask('act', deed, aim),
    save: (name: 'start') => ask('save', name),
    async reset(name: 'fixture' | 'start') {
      for (const name of readdirSync(home))
        rmSync(join(home, name), { recursive: true, force: true, maxRetries: 3 });
      await ask('restore', name);
    },
    stop: () => server.stop().finally(anki.stop),
  };
}

async function fillStore({ call }: MortalServer) {
  const add = async (front: string) => (await call('add_card', { front, back: `${front}'s back` })).card_id;
  const cards = { studied: await add('heron'), fresh: await add('stork'), suspended: await add('crane') };
  for (const rating of ['easy', 'good']) await call('grade_card', { card_id: cards.studied, rating });
  await call('suspend_card', { card_id: cards.suspended });
  return cards;
}
