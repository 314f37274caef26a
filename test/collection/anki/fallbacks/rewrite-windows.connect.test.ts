import { eventually, target } from '../../../support/anki';
import { collectionState } from '../../../support/history';
import { seedNote } from '../../../support/seed';
import { startTestServer, useAnki } from '../../../support/server';

(target === 'connect' ? describe : describe.skip)('on the rewritten AnkiConnect', () => {
  const t = useAnki({ addon: 'nov' });
  const count = async (query: string) => (await t.anki.call('findNotes', { query })).length;
  const rows = (length: number, word: string) =>
    Array.from({ length }, (_, n) => `${word} ${n}\tb`).join('\n');
  const addMany = async (length: number, word: string) => {
    const notes = Array.from({ length }, (_, n) => ({ fields: { Front: `${word} ${n}` } }));
    await t.call('addNotes', { deckName: 'Default', modelName: 'Basic', notes });
    return t.anki.call('findNotes', { query: `${word}*` });
  };
  beforeEach(() => t.anki.front.reset());

  describe('where each write is slow', () => {
    it('adds 100 notes in one, and deletes them with no move', async () => {
      const notes = await addMany(100, 'hundred');
      expect([notes.length, t.anki.front.writes]).toEqual([100, 1]);
      t.anki.front.reset();
      const { changeId } = await t.call('deleteNotes', { notes, confirmDeletion: true });
      expect([await count('hundred*'), t.anki.front.writes]).toEqual([0, 100]);
      t.anki.front.reset();
      await t.call('undo_change', { change_id: changeId });
      expect([await count('hundred*'), t.anki.front.writes]).toEqual([100, 1]);
    });

    it('still adds the others when one note is refused', async () => {
      const notes = ['first of three', 'first of three', 'third of three'].map((Front) => ({
        fields: { Front },
      }));
      const result = await t.call('addNotes', { deckName: 'Default', modelName: 'Basic', notes });
      expect([result.created, result.skipped, await count('"of three"')]).toEqual([2, 1, 2]);
    });

    it('undoes a long import with its deck, and not note by note', async () => {
      const before = await collectionState(t.anki);
      const { changeId } = await t.call('import_notes', {
        text: rows(2100, 'long'),
        deck_name: 'Long::List',
      });
      t.anki.front.reset();
      const undone = await t.call('undo_change', { change_id: changeId });
      expect([undone.warning, t.anki.front.writes]).toEqual([undefined, 0]);
      expect(await collectionState(t.anki)).toEqual(before);
      await t.call('undo_change', { change_id: undone.changeId });
      expect(await count('deck:Long::List')).toBe(2100);
    });

    it("keeps an import's deck that has gained another note", async () => {
      const { changeId } = await t.call('import_notes', { text: rows(30, 'few'), deck_name: 'Gained' });
      const { note } = await seedNote(t.anki, { deck: 'Gained' });
      await t.call('undo_change', { change_id: changeId });
      expect(await t.anki.call('findNotes', { query: 'deck:Gained' })).toEqual([note]);
    });
  });

  describe("with Anki's windows open", () => {
    it('imports a long list beside the Browser', async () => {
      t.anki.front.windows.editing = 'Basic';
      await t.call('import_notes', { text: rows(1000, 'beside'), deck_name: 'Beside' });
      expect(await count('deck:Beside')).toBe(1000);
    });

    it('refuses a second draft', async () => {
      const draft = (Front) => ({ note: { deckName: 'Default', modelName: 'Basic', fields: { Front } } });
      await t.call('guiAddCards', draft('first'));
      expect(await t.fail('guiAddCards', draft('second'))).toMatch(/unsaved content.*close/);
      expect(t.anki.front.windows.draft).toMatchObject(draft('first').note);
    });
  });

  it('guiUndo says beforehand that it would take back one note of five', async () => {
    const notes = await addMany(5, 'five');
    await t.call('addTags', { notes, tags: 'fifth' });
    expect(await t.call('guiUndo')).toMatchObject({
      undone: false,
      message: expect.stringMatching(/one of 5.*undo_change/),
    });
    expect(await count('tag:fifth')).toBe(5);
    expect(await t.call('guiUndo')).toMatchObject({
      undone: true,
      message: expect.stringContaining('1 note'),
    });
    expect(await count('tag:fifth')).toBe(4);
  });

  describe('during a sync', () => {
    let hasty: Awaited<ReturnType<typeof startTestServer>>;
    beforeAll(
      async () => void (hasty = await startTestServer({ ...t.anki.env, ANKI_CONNECT_TIMEOUT: '700' })),
    );
    afterAll(() => hasty.stop());

    it('names the sync as what holds a call up', async () => {
      void t.anki.front.windows.startSync();
      const error = await hasty.fail('modelNames');
      expect(error).toContain('syncing');
      expect(error).not.toContain('close any dialog');

      t.anki.front.windows.patienceMs = 0;
      expect(await hasty.fail('modelNames')).toContain('syncing');
    });

    it("says that Anki's question waits for the user, and works again once it is answered", async () => {
      t.anki.front.windows.needsOneWaySync = true;
      expect(await hasty.fail('sync')).toMatch(/not finished.*which collection to keep/);
      expect(await hasty.fail('createDeck', { deckName: 'Meanwhile' })).toContain('which collection to keep');
      t.anki.front.windows.endSync();
      await eventually(async () => expect((await hasty.call('modelNames')).modelNames).toContain('Basic'));
      expect(await t.anki.call('deckNames')).not.toContain('Meanwhile');
    });
  });
});
