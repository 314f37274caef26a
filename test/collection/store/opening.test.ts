import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { DatabaseLocation } from '../../../src/database/location';
import { freePort } from '../../support/anki';
import { root, tempFolder } from '../../support/folders';
import { overStdio } from '../../support/process';
import { useAnki } from '../../support/server';
import {
  afterTest,
  fillWithFormat,
  newSqlite,
  onBothDatabases,
  query,
  serve,
  variablesFor,
} from '../../support/store';

const OLD_TABLE = `create table cards (card_id bigint primary key, front text not null, back text not null,
  deck text not null default 'default', fsrs text not null, due text not null,
  reps integer not null default 0, created text not null)`;

function insertAsSrsMcp(id: number, front: string) {
  const due = '2026-01-05T09:30:00.123456+00:00';
  const last_review = '2026-01-01T09:30:00.123456+00:00';
  const fsrs = JSON.stringify({
    card_id: id,
    state: 2,
    step: null,
    stability: 4.2,
    difficulty: 5.1,
    due,
    last_review,
  });
  return `insert into cards (card_id, front, back, deck, fsrs, due, reps, created)
    values (${id}, '${front}', 'back', 'Latin', '${fsrs}', '${due}', 3, '${last_review}')`;
}

const expectNoTable = (place: DatabaseLocation, table: string) =>
  expect(query(place, `select * from ${table}`)).rejects.toMatchObject({
    message: expect.stringMatching(/no such table|does not exist/),
  });

onBothDatabases('an existing database', (newPlace) => {
  test('from an early srs-mcp opens whole', async () => {
    const place = await newPlace();
    await query(place, OLD_TABLE);
    await query(place, insertAsSrsMcp(1, 'Гораций'));
    const [before] = await query(place, 'select * from cards');

    const { call, fronts } = await serve(place);
    expect(await fronts('due_cards', { q: 'гораций', deck: 'Latin' })).toEqual(['Гораций']);
    expect(await query(place, 'select * from cards')).toEqual([{ ...before, suspended: 0 }]);
    expect((await call('grade_card', { card_id: 1, rating: 'good' })).reps).toBe(4);
  });

  test('of format 1 opens with every row as it was, and takes what is new', async () => {
    const place = await newPlace();
    await fillWithFormat(1, place);
    const table = () => query(place, 'select * from cards order by 1');
    const before = await table();
    const reviews = await query(
      place,
      'select card_id, reviewed_at, rating from ankimcp_reviews order by 1, 2',
    );

    const { call, fronts, rows } = await serve(place);
    expect(await call('stats')).toMatchObject({ total: 3, suspended: 1, reviews: 2 });
    expect(await query(place, 'select version from ankimcp_formats')).toEqual([{ version: 3 }]);
    expect(await table()).toEqual(before);
    expect(
      await query(
        place,
        'select cid as card_id, id as reviewed_at, ease as rating from ankimcp_log order by 1, 2',
      ),
    ).toEqual(reviews);
    const { cards } = await call('list_cards', { q: 'ecole' });
    expect(cards).toMatchObject([{ front: 'French: école', back: 'school', reps: 2 }]);

    await call('grade_card', { card_id: cards[0].card_id, rating: 'again' });
    const [card] = await rows.get([cards[0].card_id]);
    expect(card!.log.map(({ ease }) => ease)).toEqual([3, 4, 1]);
    await call('add_card', { front: 'cat', back: 'gato', reversed: true });
    expect(await fronts('due_cards')).toEqual(['Capital of Peru', 'cat', 'gato']);
  });

  test('of format 2 opens with its text, decks, siblings and reviews', async () => {
    const place = await newPlace();
    await fillWithFormat(2, place);
    const table = () => query(place, 'select * from cards order by 1');
    const before = await table();

    const { call, fronts, rows } = await serve(place);
    expect(await call('stats')).toMatchObject({
      total: 8,
      suspended: 1,
      reviews: 3,
      decks: ['Kanji::N5', 'default'],
    });
    expect(await table()).toEqual(before);
    expect(await fronts('list_cards', { q: '<b>bold' })).toEqual(['Is 1 < 2 & <b>bold</b>?\nSecond line']);
    const [studied] = (await call('list_cards', { q: 'ecole' })).cards;
    expect(await rows.get([studied.card_id])).toMatchObject([{ log: [{ ease: 3 }, { ease: 4 }] }]);
    const [one, other] = (await call('list_cards', { q: 'gato' })).cards;
    expect((await call('edit_card', { card_id: one.card_id, back: 'new' })).message).toContain(
      String(other.card_id),
    );
    expect((await rows.one(other.card_id)).front).toBe('new');
  });

  test('of format 1 stays so if its upgrade fails', async () => {
    const place = await newPlace();
    await fillWithFormat(1, place);
    await query(place, 'create table ankimcp_media (other text)');
    await (await serve(place)).fail('stats');
    expect(await query(place, 'select version from ankimcp_formats')).toEqual([{ version: 1 }]);
    await expectNoTable(place, 'ankimcp_notes');
  });

  test('of format 2 stays whole if its upgrade is killed, and is upgraded by the next server', async () => {
    const place = await newPlace();
    await fillWithFormat(2, place);
    const tables = ['cards', 'ankimcp_reviews', 'ankimcp_siblings', 'ankimcp_formats'];
    const all = () =>
      Promise.all(tables.map((table) => query(place, `select * from ${table} order by 1, 2`)));
    const before = await all();

    // By the time of this statement, the old tables have been dropped.
    const NODE_OPTIONS = `--import ${pathToFileURL(join(root, 'test', 'support', 'die-at-statement.mjs'))}`;
    const doomed = await overStdio({
      env: { ...variablesFor(place), NODE_OPTIONS, DIE_AT: 'ankimcp_log_time' },
    });
    await expect(doomed.call('stats')).rejects.toThrow(/closed/i);
    expect(await all()).toEqual(before);
    await expectNoTable(place, 'ankimcp_notes');
    expect(await (await serve(place)).call('stats')).toMatchObject({ total: 8, reviews: 3 });
  });

  test('shows what another program adds, edits and deletes meanwhile', async () => {
    const place = await newPlace();
    const { add, fronts } = await serve(place);
    await add('word one');
    await add('word two');
    expect(await fronts('list_cards', { q: 'word' })).toHaveLength(2);

    await query(place, insertAsSrsMcp(1, 'WORD three'));
    await query(place, `update cards set front = 'ÉCOLE' where front = 'word one'`);
    await query(place, `delete from cards where front = 'word two'`);
    expect(await fronts('list_cards', { q: 'word' })).toEqual(['WORD three']);
    expect(await fronts('list_cards', { q: 'ecole' })).toEqual(['ÉCOLE']);
  });

  test('with one damaged schedule still serves that card and the rest', async () => {
    const place = await newPlace();
    const { add, call, fronts } = await serve(place);
    const card_id = await add('damaged');
    await query(place, `update cards set fsrs = '{"state": 9}'`);
    expect(await fronts('due_cards')).toEqual(['damaged']);
    expect((await call('grade_card', { card_id, rating: 3 })).reps).toBe(1);
    expect((await call('delete_card', { card_id })).deleted).toBe(true);
  });

  test("with another application's cards is refused untouched", async () => {
    const place = await newPlace();
    await query(place, 'create table cards (card_id integer, holder text)');
    await query(place, `insert into cards values (1, 'Ann')`);
    const { fail, store } = await serve(place);
    expect(await fail('delete_card', { card_id: 1 })).toMatch(/another application.*SRS_DB/);
    expect(await store.status()).toMatchObject({
      reachable: false,
      problem: expect.stringContaining('another application'),
    });
    expect(await query(place, 'select * from cards')).toEqual([{ card_id: 1, holder: 'Ann' }]);
    await expectNoTable(place, 'ankimcp_formats');
  });

  test('of a newer format is refused untouched', async () => {
    const place = await newPlace();
    await (await serve(place)).add('q');
    await query(place, 'update ankimcp_formats set version = 99');
    const { fail } = await serve(place);
    expect(await fail('add_card', { front: 'x', back: 'y' })).toMatch(/format 99.*Update ankimcp/);
    expect(await query(place, 'select front, version from cards, ankimcp_formats')).toEqual([
      { front: 'q', version: 99 },
    ]);
  });

  test('is not made by asking for the status', async () => {
    const place = await newPlace();
    const { store, add } = await serve(place);
    expect(await store.status()).toEqual({
      kind: place.kind,
      location: await store.identify(),
      reachable: true,
      cards: 0,
    });
    if (place.kind === 'sqlite') expect(existsSync(place.file)).toBe(false);
    await expectNoTable(place, 'cards');
    await add('q');
    expect((await store.status()).cards).toBe(1);
  });
});

describe('a SQLite file', () => {
  test('that is no database is refused untouched, until it is moved away', async () => {
    const place = await newSqlite();
    const text = 'My notes, which are not a database.\n'.repeat(50);
    writeFileSync(place.file, text);
    const { fail, call } = await serve(place);
    expect(await fail('add_card', { front: 'q', back: 'a' })).toMatch(/srs\.db.*not a database.*untouched/);
    expect(readFileSync(place.file, 'utf8')).toBe(text);
    expect(readdirSync(dirname(place.file))).toEqual(['srs.db']);

    rmSync(place.file);
    expect((await call('stats')).total).toBe(0);
  });

  test('that is a folder is named in the error', async () => {
    const file = tempFolder();
    expect(await (await serve({ kind: 'sqlite', file })).fail('stats')).toContain(`${file} cannot be used`);
  });

  test('is ./srs.db if that exists, and else in the home folder', async () => {
    const [home, folder] = [join(tempFolder(), 'new', 'home'), tempFolder()];
    jest.spyOn(process, 'cwd').mockReturnValue(folder);
    afterTest(jest.restoreAllMocks);
    const storedIn = async () => {
      const { call } = await serve({ kind: 'sqlite', file: '' }, { ANKIMCP_HOME: home });
      return (await call('add_card', { front: 'q', back: 'a' })).stored_in;
    };
    expect(await storedIn()).toContain(join(home, 'srs.db'));
    writeFileSync(join(folder, 'srs.db'), '');
    expect(await storedIn()).toContain(join(folder, 'srs.db'));
  });

  test('with no driver to open it gets an error that says what to do', async () => {
    const noBuiltIn = process.allowedNodeEnvironmentFlags.has('--no-experimental-sqlite');
    const NODE_OPTIONS = `--no-addons ${noBuiltIn ? '--no-experimental-sqlite' : ''}`;
    const server = await overStdio({ env: { NODE_OPTIONS } });
    afterTest(server.stop);
    expect(await server.fail('due_cards')).toMatch(/has no SQLite.*Node 22\.13 or later/);
  });
});

test('an unreachable Postgres is named without its password', async () => {
  const address = `127.0.0.1:${await freePort()}/cards`;
  const { fail, store } = await serve({ kind: 'postgres', url: `postgres://ann:hunter2@${address}` });
  const error = await fail('stats');
  expect(error).toContain(`postgres://${address} cannot be used`);
  expect(error + JSON.stringify(await store.status())).not.toContain('hunter2');
});

describe('when the store cannot work', () => {
  const suite = useAnki({ env: { SRS_DATABASE_URL: 'mysql://ann:hunter2@127.0.0.1/shop' } });

  test('the Anki tools still do', async () => {
    const error = await suite.fail('stats');
    expect(error).toContain('must look like postgres://');
    expect(error).not.toContain('hunter2');
    await suite.call('createDeck', { deckName: 'Latin' });
    expect(await suite.anki.call('deckNames')).toContain('Latin');
  });
});
