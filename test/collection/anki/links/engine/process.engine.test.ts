import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TIMINGS } from '../../../../../src/collection/anki/links/engine/timings';
import { venvPython } from '../../../../support/anki';
import {
  decksIn,
  ended,
  newCollection,
  useCollectionServers,
  withCollection,
} from '../../../../support/collection';
import { tempFolder } from '../../../../support/folders';

const serve = useCollectionServers();
const onLinux = process.platform === 'linux' ? it : it.skip;

const setVariables = (variables: Record<string, string>) =>
  jest.replaceProperty(process, 'env', { ...process.env, ...variables });

/** Has every Python that starts during this test run the code first. */
function atStartUp(code: string) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'sitecustomize.py'), code);
  setVariables({ PYTHONPATH: folder });
}

describe('a bridge that fails', () => {
  it('loses nothing acknowledged when it is killed amid writes', async () => {
    const file = newCollection();
    const server = await serve(file);
    const acknowledged: string[] = [];
    for (const delay of [5, 30, 60]) {
      const pid = await server.bridgePid();
      let alive = true;
      setTimeout(() => (alive = !process.kill(pid, 'SIGKILL')), delay);
      for (let n = 0; alive; n++) {
        const deckName = `Deck ${delay}-${n}`;
        if (!(await server.raw('createDeck', { deckName })).isError) acknowledged.push(deckName);
      }
      await ended(pid);
    }
    expect(acknowledged.length).toBeGreaterThan(0);
    expect(await server.decks()).toEqual(expect.arrayContaining(acknowledged));
    await server.stop();
    expect(withCollection(file, 'result = col.db.scalar("pragma integrity_check")')).toBe('ok');
  });

  onLinux('is replaced when it hangs, and the write is not sent again', async () => {
    const server = await serve(newCollection(), { ANKI_CONNECT_TIMEOUT: '1' });
    const pid = await server.bridgePid();
    process.kill(pid, 'SIGSTOP');
    const patience = jest.replaceProperty(TIMINGS, 'hung', 300);
    await expect(server.anki.call('createDeck', { deck: 'Stuck' })).rejects.toThrow(
      /It is unknown whether.*gave no answer/,
    );
    patience.restore();
    await ended(pid);
    expect(await server.decks()).toEqual(['Default']);
  });

  it("is replaced after a panic in Anki's Rust code, and stray output does no harm", async () => {
    const file = newCollection();
    atStartUp(`
print("hello from a start-up script", flush=True)
from anki.collection import Collection
from anki.scheduler_pb2 import SimulateFsrsReviewRequest
def panic(col, *_):
    print("a stray line", flush=True)
    # It panics when max_interval is left at 0.
    col._backend.simulate_fsrs_review(SimulateFsrsReviewRequest(
        desired_retention=0.9, days_to_simulate=30, deck_size=50, new_limit=10, review_limit=10))
Collection.find_cards = panic`);
    const server = await serve(file);
    await server.call('createDeck', { deckName: 'Kept' });
    const pid = await server.bridgePid();
    await expect(server.anki.call('findCards', { query: '' })).rejects.toThrow(
      /engine crashed \((?!it ended).*\)/,
    );
    expect(await server.decks()).toContain('Kept');
    expect(await server.bridgePid()).not.toBe(pid);
  });

  onLinux('says when the disk is full, and carries on once there is room', async () => {
    const file = newCollection();
    const server = await serve(file);
    await server.call('createDeck', { deckName: 'Before' });
    const pid = await server.bridgePid();
    const limitFiles = (bytes: number) =>
      execFileSync(venvPython, [
        '-c',
        `import resource as r; r.prlimit(${pid}, r.RLIMIT_FSIZE, (${bytes}, -1))`,
      ]);

    limitFiles(1);
    expect(await server.fail('createDeck', { deckName: 'During' })).toContain('is full or cannot be written');
    const notes = ['one', 'two'].map((Front) => ({
      deckName: 'Default',
      modelName: 'Basic',
      fields: { Front },
      tags: [],
    }));
    const added = await Promise.allSettled(
      notes.map((note) => server.anki.call('addNewNotes', { notes: [note] })),
    );
    const refused = { reason: { message: expect.stringContaining('is full') } };
    expect(added).toMatchObject([refused, refused]);
    limitFiles(-1);
    expect(await server.anki.call('findNotes', { query: '' })).toEqual([]);
    await server.call('createDeck', { deckName: 'After' });
    // Closing cannot tidy up either.
    limitFiles(1);
    await server.stop();
    expect(await (await serve(file)).decks()).toEqual(['After', 'Before', 'Default']);
  });

  it('keeps a batch of notes, less the one refused, from the moment that it is acknowledged', async () => {
    const server = await serve(newCollection());
    const pid = await server.bridgePid();
    const notes = ['one', 'one', 'two'].map((Front) => ({ fields: { Front } }));
    await server.call('addNotes', { deckName: 'Default', modelName: 'Basic', notes });
    process.kill(pid, 'SIGKILL');
    await ended(pid);
    expect(await server.anki.call('findNotes', { query: '' })).toHaveLength(2);
  });

  it('ends with the server, leaving the file closed', async () => {
    const file = newCollection();
    const server = await serve(file);
    await server.call('createDeck', { deckName: 'Last' });
    const pid = await server.bridgePid();
    await server.stop();
    expect(() => process.kill(pid, 0)).toThrow();
    expect(existsSync(`${file}-wal`)).toBe(false);
    expect(decksIn(file)).toContain('Last');
  });
});

describe('finding the engine', () => {
  it('names an ANKI_PYTHON that does not exist', async () => {
    const python = join(tempFolder(), 'pyhton');
    const text = await (await serve('true', { ANKI_PYTHON: python })).fail('listDecks');
    expect(text).toContain(`does not start with ${python}`);
    expect(text).toContain('unset ANKI_PYTHON');
  });

  it.each([
    ['import sys; sys.modules["anki"] = None', "No module named 'anki"],
    ['import anki.buildinfo; anki.buildinfo.version = "25.09.5"', 'anki 25.09.5, which is too old'],
  ])('says what to install when ANKI_PYTHON lacks it: %s', async (code, cause) => {
    atStartUp(code);
    const text = await (await serve('true')).fail('listDecks');
    expect(text).toContain(cause);
    expect(text).toMatch(/pip install anki==\d/);
  });

  it('says what to install when there is no Python', async () => {
    setVariables({ PATH: tempFolder() });
    expect(await (await serve('true', { ANKI_PYTHON: '' })).fail('listDecks')).toContain(
      'needs Python 3.10 or later',
    );
  });

  it('sets up its own environment with progress, after a failed try that leaves nothing behind', async () => {
    setVariables({ PATH: dirname(venvPython), PIP_NO_INDEX: '1', PIP_FIND_LINKS: '' });
    const server = await serve('true', { ANKI_PYTHON: '' });
    const environments = join(server.settings.home, 'engine');
    expect(await server.fail('listDecks')).toMatch(
      /could not be set up \(.*anki==.*\). It needs the internet/,
    );
    expect(readdirSync(environments)).toEqual([]);

    // In the place of a package index, pip finds the engine on its path.
    const packages = execFileSync(venvPython, [
      '-c',
      'import anki.collection, pathlib; print(pathlib.Path(anki.collection.__file__).parents[1])',
    ]);
    setVariables({ PYTHONPATH: String(packages).trim() });
    const messages: unknown[] = [];
    await server.client.callTool(
      { name: 'listDecks', arguments: {} },
      { onprogress: ({ message }) => messages.push(message) },
    );
    expect(messages).toContainEqual(expect.stringContaining("Setting up Anki's engine"));
    expect((await server.anki.call('engineStatus')).python).toContain(join(environments, 'anki-'));
  });
});
