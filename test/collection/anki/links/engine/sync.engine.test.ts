import { copyFileSync, existsSync } from 'node:fs';
import { TIMINGS } from '../../../../../src/collection/anki/links/engine/timings';
import { eventually, freePort, startAnki, type TestAnki } from '../../../../support/anki';
import {
  startSyncServer,
  SYNC_PASSWORD,
  type SyncAccount,
  syncDevice,
  type SyncServer,
} from '../../../../support/anki/sync-server';
import {
  backupsOf,
  decksIn,
  newCollection,
  useCollectionServers,
  withCollection,
} from '../../../../support/collection';
import { seedNote } from '../../../../support/seed';

let syncServer: SyncServer;
let account: SyncAccount;
let phone: TestAnki;

const serve = useCollectionServers();
type Server = Awaited<ReturnType<typeof serve>>;

beforeAll(async () => void (syncServer = await startSyncServer(30)));
afterAll(() => syncServer.stop());
beforeEach(async () => {
  account = syncServer.newAccount();
  phone = await startAnki({ target: 'connect' });
  // Only the tests of automatic syncing want it.
  jest.replaceProperty(TIMINGS, 'afterWrite', 600_000);
});
afterEach(async () => {
  syncServer.mend();
  await phone.stop();
});

const draft = (Front: string) => ({
  deckName: 'Default',
  modelName: 'Basic',
  fields: { Front, Back: '' },
  tags: [],
});
const add = (server: Server, front: string) => server.anki.call('addNewNotes', { notes: [draft(front)] });
const FRONTS = 'result = col.db.list("select sfld from notes order by sfld")';

async function frontsOn(server: Server) {
  const notes = await server.anki.call('findNotes', { query: '' });
  return (await server.anki.call('notesInfo', { notes })).map((note) => note!.fields.Front!.value).sort();
}

/** A phone with one note, and a server that has copied it. */
async function inSync(env = {}) {
  await phone.call('addNote', { note: draft('shared') });
  await syncDevice(phone, account, 'upload');
  const server = await serve('true', { ...account.env, ...env });
  expect((await server.call('sync')).message).toBe("The server's collection replaced this one.");
  return server;
}

/** Each side has work of its own, and a new field on the phone forces a one-way sync. */
async function inConflict(env = {}) {
  const server = await inSync(env);
  await add(server, 'only here');
  await add(server, 'also only here');
  await server.anki.call('addTags', {
    notes: await server.anki.call('findNotes', { query: 'shared' }),
    tags: 'edited',
  });
  const { card } = await seedNote(phone, { fields: { Front: 'only there' } });
  await phone.call('answerCards', { answers: [{ cardId: card, ease: 3 }] });
  await phone.call('modelFieldAdd', { modelName: 'Basic', fieldName: 'Source' });
  await phone.python('col.db.execute("update notes set mod = mod - 60")');
  await syncDevice(phone, account, 'upload');
  return server;
}

describe('merging', () => {
  it('moves notes, reviews and media both ways', async () => {
    const server = await inSync();
    const [cardId] = await server.anki.call('findCards', { query: 'shared' });
    await server.anki.call('answerCardTimed', { cardId: cardId!, ease: 4, milliseconds: 0 });
    await server.anki.call('storeMediaFile', {
      filename: 'ours.png',
      data: btoa('ours'),
      deleteExisting: false,
    });
    await phone.call('addNote', { note: draft('from the phone') });
    await phone.call('storeMediaFile', { filename: 'theirs.png', data: btoa('theirs') });
    await phone.call('updateModelStyling', { model: { name: 'Basic', css: '.card { color: red }' } });
    await phone.python('col.db.execute("update notetypes set mtime_secs = mtime_secs + 1 where usn = -1")');
    await syncDevice(phone, account);

    expect(await server.call('sync')).toEqual({ success: true, timestamp: expect.any(String) });
    expect(await frontsOn(server)).toEqual(['from the phone', 'shared']);
    expect(await server.anki.call('retrieveMediaFile', { filename: 'theirs.png' })).toBe(btoa('theirs'));
    expect((await server.anki.call('modelStyling', { modelName: 'Basic' })).css).toContain('red');
    await syncDevice(phone, account);
    expect(await phone.python('result = col.db.list("select ease from revlog")')).toEqual([4]);
    expect(await phone.call('retrieveMediaFile', { filename: 'ours.png' })).toBe(btoa('ours'));
  });

  it("passes on the server's own message", async () => {
    const server = await inSync();
    await add(server, 'new');
    syncServer.announce('<b>Confirm</b> your email');
    expect((await server.call('sync')).message).toContain('The sync server says: "Confirm your email"');
  });

  it('merges even when given a direction that is not needed', async () => {
    const server = await inSync();
    await add(server, 'new');
    expect((await server.call('sync', { direction: 'download' })).message).toContain(
      'No one-way sync was needed',
    );
    expect(await frontsOn(server)).toEqual(['new', 'shared']);
  });
});

describe('an empty side', () => {
  it('is filled from the server, media included, before the first call', async () => {
    await phone.call('storeMediaFile', { filename: 'a.png', data: btoa('a') });
    await seedNote(phone, { deck: 'Spanish' });
    await syncDevice(phone, account, 'upload');
    const server = await serve('true', account.env);
    expect(await server.decks()).toContain('Spanish');
    await eventually(async () =>
      expect(await server.anki.call('retrieveMediaFile', { filename: 'a.png' })).toBe(btoa('a')),
    );
    expect(decksIn(backupsOf(server.anki.address, 'daily').at(-1)!)).toContain('Spanish');
    expect(() => decksIn(server.anki.address)).toThrow('Anki already open');
  });

  it('on the server is filled from here, and is never downloaded', async () => {
    const server = await serve('true', account.env);
    await server.call('createDeck', { deckName: 'Still empty' });
    expect((await server.call('sync')).message).toContain('Neither side has any cards');
    await add(server, 'first');
    expect(await server.fail('sync', { direction: 'download' })).toContain('would erase this one');
    expect((await server.call('sync')).message).toContain("replaced the server's");
    await syncDevice(phone, account, 'download');
    expect(await phone.python(FRONTS)).toEqual(['first']);
  });

  it('here is never uploaded', async () => {
    await seedNote(phone);
    await syncDevice(phone, account, 'upload');
    const server = await serve(newCollection(), account.env);
    jest.replaceProperty(TIMINGS, 'stale', Infinity);
    expect(await server.fail('sync', { direction: 'upload' })).toContain("would erase the server's");
  });
});

describe('a one-way sync', () => {
  it('says what each direction would lose, and chooses neither', async () => {
    const server = await inConflict();
    const text = await server.fail('sync');
    expect(text).toContain('Nothing was synced');
    expect(text).toContain('"upload" loses what only the server has (1 note, 0 edited notes, 1 review');
    expect(text).toMatch(
      /"download" loses what only this collection has \(2 notes, 1 edited note, 0 reviews/,
    );
    expect(await frontsOn(server)).toEqual(['also only here', 'only here', 'shared']);
    await syncDevice(phone, account);
  });

  it('downloads when told to, after backing up this side', async () => {
    const server = await inConflict();
    const { backups } = await server.call('sync', { direction: 'download' });
    expect(await frontsOn(server)).toEqual(['only there', 'shared']);
    expect(await server.anki.call('modelFieldNames', { modelName: 'Basic' })).toContain('Source');
    expect(withCollection(backups[0], FRONTS)).toEqual(['also only here', 'only here', 'shared']);
  });

  it("uploads when told to, after backing up the server's side", async () => {
    const server = await inConflict();
    const { backups } = await server.call('sync', { direction: 'upload' });
    await syncDevice(phone, account, 'download');
    expect(await phone.python(FRONTS)).toEqual(['also only here', 'only here', 'shared']);
    expect(withCollection(backups[1], FRONTS)).toEqual(['only there', 'shared']);
  });

  it('cannot be chosen in read-only mode', async () => {
    const server = await inConflict({ READ_ONLY: 'true' });
    expect(await server.fail('sync', { direction: 'download' })).toContain('--read-only');
    expect(await frontsOn(server)).toContain('only here');
  });

  it('lets a restored backup win over a deletion that had already synced', async () => {
    const server = await inSync();
    await server.anki.call('deleteNotes', { notes: await server.anki.call('findNotes', { query: '' }) });
    await add(server, 'later');
    await server.stop();
    const file = server.anki.address;
    copyFileSync(backupsOf(file, 'daily').at(-1)!, file);

    const restored = await serve(file, account.env);
    expect(await restored.fail('sync')).toContain('one must replace the other');
    await restored.call('sync', { direction: 'upload' });
    await syncDevice(phone, account, 'download');
    expect(await phone.python(FRONTS)).toEqual(['shared']);
  });
});

describe('automatic syncing', () => {
  it('sends a write shortly after, and fetches before a call that follows a pause', async () => {
    const server = await inSync();
    jest.replaceProperty(TIMINGS, 'afterWrite', 20);
    const lastSynced = async () => (await server.anki.call('engineStatus')).sync?.lastSynced;
    const before = await lastSynced();
    await server.anki.call('createDeck', { deck: 'From the server' });
    await eventually(async () => expect(await lastSynced()).not.toBe(before));
    await syncDevice(phone, account);
    expect(await phone.call('deckNames')).toContain('From the server');

    await phone.call('createDeck', { deck: 'From the phone' });
    await syncDevice(phone, account);
    expect(await server.decks()).not.toContain('From the phone');
    jest.replaceProperty(TIMINGS, 'stale', 0);
    expect(await server.decks()).toContain('From the phone');
  });

  it('sends what is left when the server stops', async () => {
    const server = await inSync();
    await add(server, 'last');
    await server.stop();
    await syncDevice(phone, account);
    expect(await phone.python(FRONTS)).toEqual(['last', 'shared']);
    expect(existsSync(`${server.anki.address}-wal`)).toBe(false);
  });

  it('never chooses a direction, and says so with the next result', async () => {
    const server = await inConflict();
    jest.replaceProperty(TIMINGS, 'stale', 0);
    const { content } = await server.raw('listDecks');
    expect(content[1].text).toMatch(/not in sync with their other devices.*one-way sync/);
    expect(await frontsOn(server)).toContain('only here');
    expect((await server.anki.call('engineStatus')).sync?.problem).toContain('one-way sync');
  });

  it('tells both the study view and the model that sync is failing', async () => {
    const server = await inConflict();
    jest.replaceProperty(TIMINGS, 'stale', 0);
    const { notice } = await server.call('study_view', { request: { action: 'next', source: 'anki' } });
    expect(notice).toContain('not in sync with your other devices');
    expect((await server.call('listDecks')).notice).toContain('not in sync with their other devices');
  });

  it('fetches as soon as a file that was in use is free', async () => {
    const holder = await inSync();
    const server = await serve(holder.anki.address, account.env);
    expect(await server.fail('listDecks')).toContain('Another ankimcp server');
    await holder.stop();
    await phone.call('createDeck', { deck: 'Meanwhile' });
    await syncDevice(phone, account);
    expect(await server.decks()).toContain('Meanwhile');
  });

  it('tries again after a failure', async () => {
    const server = await inSync();
    jest.replaceProperty(TIMINGS, 'afterWrite', 20);
    syncServer.break('/');
    await add(server, 'offline');
    jest.replaceProperty(TIMINGS, 'stale', 200);
    await eventually(() => expect(server.anki.takeNotice()).toContain('cannot be reached'));
    syncServer.mend();
    await eventually(async () => {
      await syncDevice(phone, account);
      expect(await phone.python(FRONTS)).toContain('offline');
    });
  });
});

describe('faults', () => {
  it('names the missing settings', async () => {
    const server = await serve('true');
    expect(await server.fail('sync')).toContain('needs ANKI_SYNC_URL, ANKI_SYNC_USER and ANKI_SYNC_PASSWORD');
    expect((await server.raw('listDecks')).content).toHaveLength(1);
  });

  it('names a wrong password without showing it, and works on', async () => {
    const server = await serve('true', { ...account.env, ANKI_SYNC_PASSWORD: 'hunter2' });
    const text = await server.fail('sync');
    expect(text).toContain(`refused the login of "${account.user}"`);
    expect(text).not.toContain('hunter2');
    expect(await server.decks()).toEqual(['Default']);
  });

  it('names a server that is down, without a password in its URL', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const server = await serve('true', {
      ...account.env,
      ANKI_SYNC_URL: `http://me:${SYNC_PASSWORD}@${address}`,
    });
    const text = await server.fail('sync');
    expect(text).toContain(`The sync server at ${address} cannot be reached`);
    expect(text).not.toContain(SYNC_PASSWORD);
  });

  it.each([
    ['/sync/meta', 'hang'],
    ['/sync/applyChunk', 'cut'],
    ['/sync/finish', 'cut'],
    ['/sync/finish', 'cut-reply'],
  ] as const)('loses nothing when the server fails at %s (%s)', async (path, fault) => {
    const server = await inSync();
    await add(server, 'ours');
    await phone.call('addNote', { note: draft('theirs') });
    await syncDevice(phone, account);
    if (fault === 'hang') jest.replaceProperty(TIMINGS, 'stall', 2000);
    syncServer.break(path, fault);
    expect(await server.fail('sync')).toContain('Your changes are kept here');

    syncServer.mend();
    jest.replaceProperty(TIMINGS, 'stall', 15_000);
    await server.call('sync');
    await syncDevice(phone, account);
    expect(await frontsOn(server)).toEqual(['ours', 'shared', 'theirs']);
    expect(await phone.python(FRONTS)).toEqual(['ours', 'shared', 'theirs']);
  });

  it('keeps this collection when a download breaks off', async () => {
    const server = await inConflict();
    syncServer.break('/sync/download', 'cut-reply');
    expect(await server.fail('sync', { direction: 'download' })).toContain('The sync did not finish');
    expect(await frontsOn(server)).toEqual(['also only here', 'only here', 'shared']);
  });

  it('gives up on a login that is never answered', async () => {
    jest.replaceProperty(TIMINGS, 'stall', 1000);
    syncServer.break('/', 'hang');
    expect(await (await serve('true', account.env)).fail('sync')).toContain('cannot be reached');
  });

  it('says when the cards synced and their media did not', async () => {
    const server = await inSync();
    await server.anki.call('storeMediaFile', { filename: 'a.png', data: btoa('a'), deleteExisting: false });
    syncServer.break('/msync/');
    expect((await server.call('sync')).message).toContain('their media is not');
    syncServer.mend();
    await server.call('sync');
    await syncDevice(phone, account);
    expect(await phone.call('retrieveMediaFile', { filename: 'a.png' })).toBe(btoa('a'));
  });
});
