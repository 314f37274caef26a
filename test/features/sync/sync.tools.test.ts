import { target } from '../../support/anki';
import { seedNote } from '../../support/seed';
import { startTestServer, useAnki } from '../../support/server';

// Real syncs are in test/anki/sync, sync.engine.test.ts and sync.desktop.test.ts.

const t = useAnki();

it('says how to set up sync when it is not', async () => {
  expect(await t.fail('sync')).toContain(
    target === 'engine' ? 'ANKI_SYNC_URL' : 'press Sync in Anki and log in',
  );
});

(target === 'connect' ? describe : describe.skip)('through the add-on', () => {
  afterEach(() => t.anki.front.reset());

  async function syncsDuringTwoWrites() {
    const { cards } = await seedNote(t.anki);
    const server = await startTestServer(t.anki.env);
    t.anki.front.requests = [];
    const results = [await server.call('suspend', { cards }), await server.call('unsuspend', { cards })];
    await server.stop();
    expect(results.map(({ notice }) => notice)).toEqual([undefined, undefined]);
    return t.anki.front.requests.filter(({ actions }) => actions.includes('sync')).length;
  }

  it('asks a profile that is not logged in only once', async () => {
    expect(await syncsDuringTwoWrites()).toBe(1);
  });

  it('asks for an update of a release that cannot sync first, and writes nothing', async () => {
    const { cards } = await seedNote(t.anki);
    t.anki.front.hide('getActiveProfile');
    const server = await startTestServer(t.anki.env);
    const refusal = await server.fail('suspend', { cards });
    await server.stop();
    expect(refusal).toContain('AnkiConnect 25.11 or later');
    expect(await t.anki.call('areSuspended', { cards })).toEqual([false]);
  });

  it('gives the time of a sync that worked', async () => {
    t.anki.front.stub('sync', null);
    const { success, timestamp } = await t.call('sync');
    expect(success).toBe(true);
    expect(new Date(timestamp).toISOString()).toBe(timestamp);
  });

  it('leaves a one-way sync to the user, saying what each direction loses', async () => {
    t.anki.front.stub('sync', () =>
      Promise.reject(new Error('Sync status 2 not one of [0, 1] - see the docs')),
    );
    expect(await t.fail('sync')).toMatch(/nothing was synced.*Upload .* loses .* Download .* loses/);
  });

  it('refuses a direction, without syncing', async () => {
    expect(await t.fail('sync', { direction: 'upload' })).toContain('only with --collection');
    expect(t.anki.front.requests.flatMap(({ actions }) => actions)).not.toContain('sync');
  });

  it('does not repeat a sync whose reply was lost', async () => {
    const sync = jest.fn(() => null);
    t.anki.front.stub('sync', sync);
    t.anki.front.dropReply('sync');
    expect(await t.fail('sync')).toContain('It is unknown whether');
    expect(sync).toHaveBeenCalledTimes(1);
  });
});
