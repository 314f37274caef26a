import { sql } from 'kysely';
import { Database } from '../../src/database/database';
import { openDatabase, type Migration } from '../../src/database/format';
import { describeLocation, type DatabaseLocation } from '../../src/database/location';
import { afterTest, onBothDatabases } from '../support/store';

type Tables = { counter: { value: number } };

const create: Migration<Tables> = async (db) => {
  await db.schema.createTable('counter').addColumn('value', 'bigint').execute();
  await db.insertInto('counter').values({ value: 0 }).execute();
};
const addTen: Migration<Tables> = async (db) => {
  await sql`update counter set value = value + 10`.execute(db);
};

async function open(place: DatabaseLocation, ...migrations: Migration<Tables>[]) {
  const database = await openDatabase(place, { name: 'test', migrations });
  afterTest(() => database.close());
  return database;
}

const rows = (database: Database<Tables>) =>
  database.read((db) => db.selectFrom('counter').selectAll().execute());

onBothDatabases('a versioned database', (newPlace) => {
  test('runs each migration once, however many servers start together', async () => {
    const place = await newPlace();
    await Promise.all([1, 2, 3, 4].map(() => open(place, create)));
    await Promise.all([1, 2, 3, 4].map(() => open(place, create, addTen)));
    expect(await rows(await open(place, create, addTen))).toEqual([{ value: 10 }]);
  });

  test('refuses a newer format and leaves it as it was', async () => {
    const place = await newPlace();
    await open(place, create, addTen);
    await expect(open(place, create)).rejects.toThrow(/test format 2.*reads up to 1.*Update ankimcp/);
    expect(await rows(await open(place, create, addTen))).toEqual([{ value: 10 }]);
  });

  test('keeps nothing of a migration that fails', async () => {
    const place = await newPlace();
    await expect(open(place, create, () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    expect(await rows(await open(place, create))).toEqual([{ value: 0 }]);
  });

  test('counts every one of many parallel writes', async () => {
    const place = await newPlace();
    const servers = [await open(place, create), await open(place, create)];
    const increment = (database: Database<Tables>) =>
      database.write(async (db) => {
        await database.lock(db, 'counter');
        const { value } = await db.selectFrom('counter').selectAll().executeTakeFirstOrThrow();
        return db
          .updateTable('counter')
          .set({ value: value + 1 })
          .executeTakeFirst();
      });
    const results = await Promise.all(Array.from({ length: 30 }, (_, i) => increment(servers[i % 2]!)));
    expect(results[0]!.numUpdatedRows).toBe(1n);
    expect(await rows(servers[0]!)).toEqual([{ value: 30 }]);
  });
});

describe('a database URL', () => {
  test.each([
    ['postgresql://ann:hunter2@db.example:6543/cards?sslmode=require', 'postgres://db.example:6543/cards'],
    ['postgres://db.example/cards?password=hunter2', 'postgres://db.example/cards'],
    ['postgres://ann:hunter2@/cards?host=/run/postgresql', 'postgres://localhost/cards'],
  ])('%s is shown without its password', (url, shown) => {
    expect(describeLocation({ kind: 'postgres', url })).toBe(shown);
  });

  test.each([
    'mysql://ann:hunter2@db.example/cards',
    'host=db.example password=hunter2',
    'postgres://ann:12/hunter2@db.example/cards',
    'postgres://ann:x@hunter2#y@db.example/cards',
  ])('%s is refused without being shown', (url) => {
    const describing = () => describeLocation({ kind: 'postgres', url });
    expect(describing).toThrow('must look like postgres://');
    expect(describing).not.toThrow('hunter2');
  });
});
