import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Pruning, Records } from '../../../src/journal';
import { eventually } from '../../support/anki';
import { fixturePath, tempFolder } from '../../support/folders';
import { propertyRuns } from '../../support/property';
import { newSqlite, onBothDatabases, serve } from '../../support/store';
import { onPosix } from '../../support/system';

type Server = Awaited<ReturnType<typeof serve>>;

const undo = (server: Server, { changeId }, force?: boolean) =>
  server.call('undo_change', { change_id: changeId, force });
const listed = async (server: Server) => (await server.call('list_changes', { limit: 500 })).changes;
const journalOf = (server: Server) => join(server.settings.home, 'journal');
const idAt = (time: number) => `${time.toString(36).padStart(9, '0')}0000`;

onBothDatabases('undo in the store', (newPlace) => {
  test('any sequence of writes, undone newest first, leaves the cards and statistics as they were', async () => {
    const server = await serve(await newPlace());
    const ids = [await server.add('one'), await server.add('two')];
    await server.call('grade_card', { card_id: ids[0], rating: 'good' });
    const state = async () => ({ cards: await server.rows.get(ids), total: await server.rows.count() });
    const writes = {
      add_card: (_, n) => ({ front: `front ${n}`, back: 'back' }),
      edit_card: (card_id, n) => ({ card_id, back: `back ${n}` }),
      grade_card: (card_id, n) => ({ card_id, rating: (n % 4) + 1 }),
      suspend_card: (card_id) => ({ card_id }),
      unsuspend_card: (card_id) => ({ card_id }),
      delete_card: (card_id) => ({ card_id }),
    };
    const sequence = fc.array(fc.tuple(fc.constantFrom(...Object.keys(writes)), fc.nat(99)), {
      minLength: 5,
    });
    const property = fc.asyncProperty(sequence, async (steps) => {
      const [before, stats] = [await state(), await server.call('stats')];
      const changes = [];
      for (const [tool, n] of steps)
        changes.unshift((await server.raw(tool, writes[tool](ids[n % 2], n))).structuredContent);
      for (const change of changes.filter((each) => each?.changeId)) await undo(server, change);
      expect([await state(), await server.call('stats')]).toEqual([before, stats]);
    });
    await fc.assert(property, { ...propertyRuns(10), endOnFailure: true });
  }, 3_600_000);

  test('an edit is undone under a later grade, but a grade or an add is not', async () => {
    const server = await serve(await newPlace());
    const added = await server.call('add_card', { front: 'cat', back: 'gato' });
    const { card_id } = added;
    const edited = await server.call('edit_card', { card_id, back: 'perro' });
    const grades = await Promise.all(
      ['good', 'easy'].map((rating) => server.call('grade_card', { card_id, rating })),
    );

    await undo(server, edited);
    for (const { changeId } of [added, grades[0]]) {
      expect(await server.fail('undo_change', { change_id: changeId })).toContain('has changed since (');
    }
    await undo(server, grades[1]);
    expect(await server.rows.get([card_id])).toMatchObject([{ back: 'gato', reps: 1, log: [{ ease: 3 }] }]);
  });
});

describe('the journal', () => {
  test('is shared by several servers, each of which undoes only in its own store', async () => {
    const [place, ANKIMCP_HOME] = [await newSqlite(), tempFolder()];
    const servers = [await serve(place, { ANKIMCP_HOME }), await serve(place, { ANKIMCP_HOME })];
    await Promise.all(Array.from({ length: 40 }, (_, n) => servers[n % 2]!.add(`card ${n}`)));
    const changes = await listed(servers[0]!);
    expect(changes).toHaveLength(40);

    const other = await serve(await newSqlite(), { ANKIMCP_HOME });
    expect(await other.fail('undo_change', { change_id: changes[0].changeId, force: true })).toContain(
      'another store',
    );
    await Promise.all(changes.map((change, n) => undo(servers[n % 2]!, change)));
    expect(await servers[0]!.rows.count()).toBe(0);
  });

  onPosix('is private to the user', async () => {
    const server = await serve(await newSqlite());
    await undo(server, await server.call('add_card', { front: 'secret', back: 'secret' }));
    const names = ['', ...readdirSync(journalOf(server), { recursive: true, encoding: 'utf8' })];
    const modes = names.map((name) => statSync(join(journalOf(server), name)).mode & 0o777);
    expect(new Set(modes)).toEqual(new Set([0o700, 0o600]));
  });

  test('can be turned off', async () => {
    const server = await serve(await newSqlite(), { ANKIMCP_JOURNAL: 'false' });
    expect((await server.call('delete_card', { card_id: await server.add('q') })).changeId).toBeUndefined();
    expect(existsSync(journalOf(server))).toBe(false);
    expect((await server.call('list_changes')).message).toContain('off');
    expect(await server.fail('undo_change', { change_id: 'x' })).toContain('unset ANKIMCP_JOURNAL');
  });

  test('drops no change to make room for another', async () => {
    const server = await serve(await newSqlite(), { ANKIMCP_JOURNAL_MB: '1' });
    for (let n = 0; n < 8; n++) await server.call('add_card', { front: `${n}`, back: 'x'.repeat(199_000) });
    await server.app.get(Pruning).onApplicationShutdown();
    const fronts = (await listed(server)).map(({ summary }) => /"(\d)"/.exec(summary)?.[1]);
    expect(fronts).toEqual(['7', '6', '5', '4', '3', '2', '1', '0']);
  });

  describe('with records from before', () => {
    const FIXTURE = readFileSync(fixturePath('store-journal-1.jsonl'), 'utf8');
    async function withRecords(records: Record<string, string>, env = {}) {
      const server = await serve(await newSqlite(), env);
      mkdirSync(journalOf(server));
      for (const [id, text] of Object.entries(records)) {
        const here = text.replace('ID', id).replace('"STORE"', JSON.stringify(await server.store.identify()));
        writeFileSync(join(journalOf(server), `${id}.jsonl`), here);
      }
      return server;
    }

    test('undoes one of version 1', async () => {
      const changeId = idAt(Date.now() - 1000);
      const server = await withRecords({ [changeId]: FIXTURE });
      await undo(server, { changeId });
      expect(await server.rows.get([1798195000000])).toMatchObject([{ front: 'cat', log: [{ ease: 3 }] }]);
    });

    test('drops those past the age limit, and leaves a newer version untouched', async () => {
      const [expired, newer, young] = [3, 4, 1].map((days) => idAt(Date.now() - days * 86_400_000));
      const future = FIXTURE.replace('"version":1', '"version":4');
      const server = await withRecords(
        { [expired!]: FIXTURE, [newer!]: future, [young!]: FIXTURE },
        { ANKIMCP_JOURNAL_DAYS: '2' },
      );
      const isThere = (id?: string) => existsSync(join(journalOf(server), `${id}.jsonl`));
      expect(await listed(server)).toMatchObject([{ changeId: young }]);

      await server.add('q');
      await eventually(() => expect(isThere(expired)).toBe(false));
      expect(await server.fail('undo_change', { change_id: newer })).toContain('Update ankimcp');
      expect([isThere(newer), isThere(young)]).toEqual([true, true]);
    });

    test('keeps one past the age limit whose undo has begun', async () => {
      const [halfUndone, expired] = [3, 4].map((days) => idAt(Date.now() - days * 86_400_000));
      const server = await withRecords(
        { [halfUndone!]: FIXTURE, [expired!]: FIXTURE },
        { ANKIMCP_JOURNAL_DAYS: '2' },
      );
      await server.app.get(Records).markUndoing(halfUndone!);
      await server.add('q');
      await server.app.get(Pruning).onApplicationShutdown();
      const isThere = (id?: string) => existsSync(join(journalOf(server), `${id}.jsonl`));
      expect([isThere(halfUndone), isThere(expired)]).toEqual([true, false]);
    });

    test('says so when one is damaged', async () => {
      const changeId = idAt(Date.now() - 1000);
      const server = await withRecords({ [changeId]: FIXTURE.slice(0, 40) });
      expect(await listed(server)).toMatchObject([{ summary: 'A damaged record' }]);
      expect(await server.fail('undo_change', { change_id: changeId })).toContain('is damaged');
    });
  });
});
