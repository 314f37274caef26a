import { startAnki, target } from '../../../support/anki';
import { serveOnLoopback } from '../../../support/files';
import { noteOf, seedNote } from '../../../support/seed';
import { startTestServer, useAnki } from '../../../support/server';

const withFront = target === 'connect' ? describe : describe.skip;

async function using(env, test) {
  const server = await startTestServer(env);
  try {
    await test(server);
  } finally {
    await server.stop();
  }
}

it('lists its tools with Anki closed, and then says how to open it', () =>
  using({}, async ({ tools, fail, call }) => {
    expect(tools.map(({ name }) => name)).toContain('listDecks');
    expect(await fail('listDecks')).toMatch(/Open Anki.*2055492159/);
    expect((await call('server_status')).anki).toMatchObject({
      reachable: false,
      problem: expect.stringContaining('Open Anki'),
    });
  }));

it('says when another program answers on the port', async () => {
  const other = await serveOnLoopback((_request, response) => response.end('<h1>My blog</h1>'));
  await using({ ANKI_CONNECT_URL: other.url }, async ({ fail }) => {
    expect(await fail('listDecks')).toContain('does not seem to be the AnkiConnect add-on');
  });
  await other.stop();
});

describe('with a key', () => {
  const t = useAnki({ apiKey: 'sesame', env: { ANKI_CONNECT_API_KEY: 'sesame' } });

  it('signs single calls and batches', async () => {
    expect((await t.call('listDecks', { includeStats: true })).total).toBe(1);
    expect((await t.call('server_status')).anki).toMatchObject({ reachable: true, apiVersion: 6, decks: 1 });
  });

  it('names the variable for a wrong key, and not the key', () =>
    using({ ...t.anki.env, ANKI_CONNECT_API_KEY: 'wrong-key' }, async ({ fail }) => {
      const error = await fail('listDecks');
      expect(error).toContain('ANKI_CONNECT_API_KEY');
      expect(error).not.toContain('wrong-key');
    }));
});

describe('with no key', () => {
  const t = useAnki();

  it.each([
    [
      'localhost',
      () => ({ ANKI_CONNECT_URL: t.anki.env.ANKI_CONNECT_URL!.replace('127.0.0.1', 'localhost') }),
    ],
    ['an unexpanded placeholder as the key', () => ({ ANKI_CONNECT_API_KEY: '${user_config.key}' })],
    ['version 4 of the API', () => ({ ANKI_CONNECT_API_VERSION: '4' })],
  ])('connects with %s', (_name, env) =>
    using({ ...t.anki.env, ...env() }, async ({ call }) => {
      expect((await call('listDecks')).decks).toContainEqual({ name: 'Default' });
    }),
  );

  it('in read-only mode refuses a change and still suspends', () =>
    using({ ...t.anki.env, READ_ONLY: '1' }, async ({ call, fail }) => {
      const { note, card } = await seedNote(t.anki);
      expect(await fail('addTags', { notes: [note], tags: 'x' })).toContain('--read-only');
      expect(await fail('add_card', { front: 'a', back: 'b' })).toContain('--read-only');
      await call('suspend', { cards: [card] });
      expect((await noteOf(t.anki, note)).tags).toEqual([]);
      expect(await t.anki.call('areSuspended', { cards: [card] })).toEqual([true]);
    }));

  withFront('and faults', () => {
    beforeEach(() => t.anki.front.reset());
    const sent = (action) => t.anki.front.requests.filter(({ actions }) => actions.includes(action)).length;

    it('asks again for a read whose reply was lost', async () => {
      t.anki.front.dropReply('getTags');
      expect((await t.call('getTags')).success).toBe(true);
      expect(sent('getTags')).toBe(2);
    });

    it('never sends a write again, and says that the outcome is unknown', async () => {
      t.anki.front.stub('modelFieldAdd', null);
      t.anki.front.dropReply('modelFieldAdd');
      expect(await t.fail('addModelField', { modelName: 'Basic', fieldName: 'Source' })).toContain(
        'unknown whether',
      );
      expect(sent('modelFieldAdd')).toBe(1);
    });

    it('gives up on a stalled Anki, naming the timeout', () =>
      using({ ...t.anki.env, ANKI_CONNECT_TIMEOUT: '50' }, async ({ fail }) => {
        t.anki.front.delay(1000, 'getTags');
        expect(await fail('getTags')).toMatch(/no answer in 50 ms.*ANKI_CONNECT_TIMEOUT/);
      }));

    it('gives a large read longer, and reports progress meanwhile', () =>
      using({ ...t.anki.env, ANKI_CONNECT_TIMEOUT: '50' }, async ({ client }) => {
        t.anki.front.delay(3500, 'getMediaFilesNames');
        const seen: number[] = [];
        const result = await client.callTool(
          { name: 'getMediaFilesNames' },
          { onprogress: ({ progress }) => seen.push(progress) },
        );
        expect(result.isError).toBeFalsy();
        expect(seen[1]).toBeGreaterThan(seen[0]!);
      }));

    it('says to open a profile', async () => {
      t.anki.front.closeProfile();
      expect(await t.fail('listDecks')).toContain('Open a profile');
    });

    it('works again once Anki is back', async () => {
      await t.anki.front.stop();
      expect(await t.fail('getTags')).toContain('Open Anki');
      await t.anki.front.start();
      expect((await t.call('getTags')).success).toBe(true);
    });

    it('refuses a reply of the wrong shape', async () => {
      t.anki.front.stub('getTags', { tags: 3 });
      expect(await t.fail('getTags')).toContain('was not as expected');
    });

    it('asks for an update of an add-on that lacks an action, or a part of a reply', async () => {
      const { note } = await seedNote(t.anki);
      t.anki.front.hide('findModelsByName');
      expect(await t.fail('modelFieldNames', { modelName: 'cloze' })).toContain('AnkiConnect 25.11 or later');
      t.anki.front.omitKey('notesInfo', 'mod');
      expect(await t.fail('notesInfo', { notes: [note] })).toContain(
        'Update Anki and the AnkiConnect add-on',
      );
    });

    it('reads only the period of the log that review_stats needs', async () => {
      const { card } = await seedNote(t.anki);
      await t.anki.python(`
import time
now = int(time.time() * 1000)
col.db.executemany("insert into revlog values (?, ${card}, -1, 3, 9, 4, 2500, 900, 1)", [[now - i * 3_600_000] for i in range(24 * 365)])`);
      const start_date = new Date(Date.now() - 29 * 86_400_000).toISOString().slice(0, 10);
      await t.call('review_stats', { start_date });
      const wholeLog = JSON.stringify(
        await t.anki.call('cardReviews', { deck: 'Default', startID: 0 }),
      ).length;
      expect(t.anki.front.requests.reduce((sum, { bytesOut }) => sum + bytesOut, 0)).toBeLessThan(
        wholeLog / 8,
      );
    });
  });
});

withFront('the rewritten add-on', () => {
  it.each(['oct', 'nov'] as const)('gives the same deck counts in its %s release', async (addon) => {
    const anki = await startAnki({ addon });
    for (const deck of ['A', 'A::B', 'A::B::C', 'A::B::C']) await seedNote(anki, { deck });
    await using(anki.env, async ({ call }) => {
      const { decks, summary } = await call('listDecks', { includeStats: true });
      expect(decks.map(({ stats }) => stats.total_cards)).toEqual([1, 1, 2, 0]);
      expect(summary).toMatchObject({ total_cards: 4, new_cards: 4 });
      expect((await call('deckStats', { deck: 'Default' })).counts.total).toBe(0);
      expect((await call('collection_stats')).per_deck[1]).toMatchObject({ deck: 'A::B', total: 3, new: 3 });
    });
    await anki.stop();
  });
});
