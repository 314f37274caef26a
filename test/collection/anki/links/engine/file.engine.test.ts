import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { TIMINGS } from '../../../../../src/collection/anki/links/engine/timings';
import { eventually, venvPython } from '../../../../support/anki';
import {
  backupsOf,
  decksIn,
  ended,
  newCollection,
  useCollectionServers,
  withCollection,
} from '../../../../support/collection';
import { tempFolder } from '../../../../support/folders';
import { itWithLinks } from '../../../../support/system';

const serve = useCollectionServers();

const sql = (file: string, statement: string) =>
  execFileSync(venvPython, [
    '-c',
    'import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); db.close()',
    file,
    statement,
  ]);

/** Holds the file as desktop Anki does after its first backup, which drops SQLite's lock. */
async function holdUnlocked(file: string) {
  const script = `
import os, sys
from anki.collection import Collection
col = Collection(sys.argv[1])
col.decks.id("Theirs")
col.create_backup(backup_folder=os.path.dirname(sys.argv[1]), force=True, wait_for_completion=True)
print("holding", flush=True)
sys.stdin.read()
col.close()`;

  const child = spawn(venvPython, ['-c', script, file]);
  await once(child.stdout, 'data');
  return { close: () => once(child.stdin.end() && child, 'exit') };
}

describe('choosing the file', () => {
  it('creates our own collection on first use, and not before', async () => {
    const server = await serve('true');
    const file = join(server.settings.home, 'collection', 'collection.anki2');
    expect(existsSync(file)).toBe(false);
    await server.call('createDeck', { deckName: 'Mine' });
    await server.stop();
    expect(decksIn(file)).toContain('Mine');
  });

  it('takes a profile folder for the collection in it', async () => {
    const server = await serve(dirname(newCollection('col.decks.id("Here")')));
    expect(await server.decks()).toContain('Here');
  });

  it.each([
    ['colection.anki2', 'There is no collection at'],
    ['missing/collection.anki2', 'There is no collection at'],
    ['deck.apkg', 'ends in .anki2'],
  ])('creates nothing for the mistyped path %s', async (name, error) => {
    const folder = tempFolder();
    const text = await (await serve(join(folder, name))).fail('createDeck', { deckName: 'Lost' });
    expect(text).toContain(error);
    expect(text).toContain(join(folder, name));
    expect(readdirSync(folder)).toEqual([]);
  });

  it.each([
    ['text', (file: string) => writeFileSync(file, 'my notes '.repeat(500)), 'is damaged, or is not'],
    ['an empty file', (file: string) => writeFileSync(file, ''), 'is damaged, or is not'],
    ["another program's database", (file: string) => sql(file, 'drop table col'), 'is damaged, or is not'],
    [
      'half a file',
      (file: string) => writeFileSync(file, readFileSync(file).subarray(0, 20_000)),
      'is damaged',
    ],
    [
      'a file with its middle wiped',
      (file: string) => writeFileSync(file, readFileSync(file).fill(0, 16_384, 100_000)),
      'is damaged',
    ],
    ['a newer format', (file: string) => sql(file, 'update col set ver = 19'), 'written by a newer Anki'],
  ])('refuses %s and leaves it as it was', async (_kind, spoil, error) => {
    const file = newCollection();
    spoil(file);
    const before = readFileSync(file);
    const server = await serve(file);
    expect(await server.fail('createDeck', { deckName: 'Lost' })).toContain(error);
    expect(await server.fail('listDecks')).toContain(error);
    expect(readFileSync(file).equals(before)).toBe(true);
  });

  it('moves from the second scheduler to the third, and refuses the first', async () => {
    const second = await serve(newCollection('col.set_v3_scheduler(False)'));
    await second.call('listDecks', { includeStats: true });
    await second.stop();
    expect(withCollection(second.anki.address, 'result = col.v3_scheduler()')).toBe(true);

    const first = await serve(newCollection('col.set_config("schedVer", 1)'));
    expect(await first.fail('listDecks')).toContain('Open it in desktop Anki');
  });
});

it('has SQLite find duplicates by checksum once the collection has grown', async () => {
  const file = newCollection(`
    from anki.collection import AddNoteRequest
    notes = [col.new_note(col.models.by_name("Basic")) for _ in range(1500)]
    for n, note in enumerate(notes):
        note["Front"] = str(n)
    col.add_notes([AddNoteRequest(note, 1) for note in notes])`);
  const plan = () =>
    withCollection(
      file,
      'result = str(col.db.all("explain query plan select flds from notes where csum = 1 and mid = 1"))',
    );
  expect(plan()).not.toContain('ix_notes_csum');
  const server = await serve(file);
  await server.call('createDeck', { deckName: 'Any write' });
  await server.stop();
  expect(plan()).toContain('ix_notes_csum');
});

describe('sharing the file', () => {
  it('refuses a file that is open elsewhere though unlocked, until it is closed', async () => {
    const file = newCollection();
    const desktop = await holdUnlocked(file);
    const server = await serve(file);
    const refusal = await server.fail('createDeck', { deckName: 'Ours' }).finally(desktop.close);
    expect(refusal).toContain('is open in Anki or another program');
    expect(await server.decks()).toEqual(['Default', 'Theirs']);
  });

  itWithLinks('sees through a link to such a file', async () => {
    const [file, link] = [newCollection(), join(tempFolder(), 'link.anki2')];
    symlinkSync(file, link);
    const desktop = await holdUnlocked(file);
    expect(await (await serve(link)).fail('listDecks').finally(desktop.close)).toContain('is open in Anki');
  });

  it('does not take a desktop that opened the file after our crash for that crash', async () => {
    const file = newCollection();
    const server = await serve(file);
    const pid = await server.bridgePid();
    process.kill(pid, 'SIGKILL');
    await ended(pid);
    const desktop = await holdUnlocked(file);
    expect(await server.fail('listDecks').finally(desktop.close)).toContain('is open in Anki');
  });

  it('keeps others out while it has the file, also after a backup, and lets go when idle', async () => {
    const file = newCollection();
    const [first, second] = [await serve(file), await serve(file)];
    await first.call('createDeck', { deckName: 'First' });
    expect(await second.fail('listDecks')).toContain('Another ankimcp server has');
    expect(() => decksIn(file)).toThrow('Anki already open');

    jest.replaceProperty(TIMINGS, 'idle', 50);
    await first.call('listDecks');
    await eventually(() => expect(existsSync(`${file}-wal`)).toBe(false));
    await eventually(() => second.call('createDeck', { deckName: 'Second' }));
    expect(await eventually(first.decks)).toEqual(['Default', 'First', 'Second']);
  });
});

describe('backups', () => {
  it("makes one before the day's first write, which can be restored", async () => {
    const file = newCollection('col.decks.id("Old")');
    const server = await serve(file);
    await server.call('listDecks');
    expect(existsSync(join(dirname(file), 'ankimcp-backups'))).toBe(false);
    await server.call('createDeck', { deckName: 'Mishap' });
    await server.stop();
    const restarted = await serve(file);
    await restarted.call('createDeck', { deckName: 'Another' });
    await restarted.stop();

    const backups = backupsOf(file, 'daily');
    expect(backups).toHaveLength(1);
    copyFileSync(backups[0]!, file);
    expect(await (await serve(file)).decks()).toEqual(['Default', 'Old']);
  });

  it('keeps the newest 14 daily ones, and touches no other file', async () => {
    const file = newCollection();
    const folder = join(dirname(file), 'ankimcp-backups');
    mkdirSync(folder);
    const old = Array.from(
      { length: 20 },
      (_, i) => `collection-daily-2020-01-${10 + i}-120000-000000.anki2`,
    );
    const others = ['collection-before-download-2019-01-01-120000-000000.anki2', 'mine.anki2'];
    for (const name of [...old, ...others]) writeFileSync(join(folder, name), '');

    await (await serve(file)).call('createDeck', { deckName: 'New' });
    expect(backupsOf(file, 'daily')).toHaveLength(14);
    expect(readdirSync(folder)).toEqual(expect.arrayContaining([...old.slice(-13), ...others]));
  });

  it('writes nothing when the backup fails, and still reads', async () => {
    const file = newCollection();
    writeFileSync(join(dirname(file), 'ankimcp-backups'), 'in the way');
    const server = await serve(file);
    expect(await server.fail('createDeck', { deckName: 'New' })).toContain('a backup could not be written');
    expect(await server.decks()).toEqual(['Default']);
  });
});
