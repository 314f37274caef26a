import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { target } from '../../support/anki';
import { tempFolder } from '../../support/folders';
import { collectionState, pictureData, study, turnOnFsrs } from '../../support/history';
import { cardOf, noteOf, seedNote } from '../../support/seed';
import { startTestServer, useAnki } from '../../support/server';

const onFront = target === 'connect' ? describe : describe.skip;

onFront('with faults', () => {
  const t = useAnki();
  const state = () => collectionState(t.anki);
  const undo = ({ changeId }, force?: boolean) => t.call('undo_change', { change_id: changeId, force });
  const remove = (note: number) => t.call('deleteNotes', { notes: [note], confirmDeletion: true });
  const refuse = (text: string) => () => Promise.reject(new Error(text));
  const servers: { stop(): Promise<void> }[] = [];
  const serve = async (env: object) => {
    const server = await startTestServer({ ...t.anki.env, ...env });
    servers.push(server);
    return server;
  };
  async function studiedNote() {
    const seeded = await seedNote(t.anki, { deck: 'Studied', tags: ['kept'] });
    await study(t.anki, seeded.cards);
    return seeded;
  }

  beforeAll(() => turnOnFsrs(t.anki));
  beforeEach(() => t.anki.front.reset());
  afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop())));

  it('adds at most one request to an ordinary write', async () => {
    const requestsWith = async (env: object) => {
      const server = await serve(env);
      const { note, cards } = await studiedNote();
      // The first one also asks, once for the process, which actions Anki offers.
      await server.call('setDueDate', { cards, days: '1' });
      const writes = {
        addNote: { deckName: 'Default', modelName: 'Basic', fields: { Front: `counted ${note}` } },
        updateNoteFields: { note: { id: note, fields: { Back: 'new' } } },
        addTags: { notes: [note], tags: 'x' },
        createDeck: { deckName: `Made ${note}` },
        changeDeck: { cards, deck: `Moved ${note}` },
        suspend: { cards },
        set_flag: { cards, flag: 1 },
        setDueDate: { cards, days: '3' },
        storeMediaFile: { filename: `${note}.png`, data: pictureData() },
        deleteMediaFile: { filename: `${note}.png` },
        updateModelStyling: { modelName: 'Basic', css: `/* ${note} */` },
      };
      const counts = {};
      for (const [tool, args] of Object.entries(writes)) {
        t.anki.front.reset();
        await server.call(tool, args);
        counts[tool] = t.anki.front.requests.length;
      }
      return counts;
    };
    const [off, on] = [await requestsWith({ ANKIMCP_JOURNAL: 'false' }), await requestsWith({})];
    expect(Object.keys(on).filter((tool) => on[tool] > off[tool] + 1)).toEqual([]);
  });

  it('restores exactly when Anki is on another computer, by way of its media folder', async () => {
    const mediaFolder = await t.anki.call('getMediaDirPath');
    for (const action of ['exportPackage', 'importPackage']) {
      t.anki.front.stub(action, (params, engine) =>
        engine.call(action, {
          ...params,
          path: params.path.startsWith(mediaFolder) ? params.path : join(tempFolder(), 'no', 'x.apkg'),
        }),
      );
    }
    const { note } = await studiedNote();
    const before = await state();
    const change = await remove(note);
    expect([change.warning, (await undo(change)).warning]).toEqual([undefined, undefined]);
    expect(await state()).toEqual(before);
  });

  it('restores flags, which the export of Anki before 26.09 clears', async () => {
    const { note, card } = await studiedNote();
    const setFlag = (flag: number) => t.anki.python(`col.set_user_flag_for_cards(${flag}, [${card}])`);
    await setFlag(5);
    t.anki.front.stub('exportPackage', async (params, engine) => {
      await setFlag(0);
      return engine.call('exportPackage', params).finally(() => setFlag(5));
    });
    await undo(await remove(note));
    expect((await cardOf(t.anki, card)).flags).toBe(5);
  });

  it('deletes and resets nothing when Anki will not export a backup', async () => {
    t.anki.front.stub('exportPackage', refuse('Read-only file system'));
    const { note, cards } = await studiedNote();
    const before = await state();
    const calls = {
      deleteNotes: { notes: [note], confirmDeletion: true },
      delete_deck: { deck_name: 'Studied', confirmDeletion: true },
      forgetCards: { cards },
    };
    for (const [tool, args] of Object.entries(calls))
      expect(await t.fail(tool, args)).toMatch(/Nothing was changed.*backup.*Read-only file system/);
    expect(await state()).toEqual(before);
  });

  it('deletes nothing when Anki leaves cards in the temporary deck, and sends them home later', async () => {
    const { note, card } = await studiedNote();
    const before = await state();
    let moves = 0;
    t.anki.front.stub('changeDeck', (params, engine) => moves++ === 0 && engine.call('changeDeck', params));
    expect(await t.fail('deleteNotes', { notes: [note], confirmDeletion: true })).toContain(
      'They are intact',
    );
    expect((await cardOf(t.anki, card)).deckName).toContain('ankimcp-temporary');

    t.anki.front.reset();
    await t.call('unsuspend', { cards: [card] });
    expect(await state()).toEqual(before);
  });

  it('keeps the backup of a deletion that Anki carries out only after the call has given up', async () => {
    const { note } = await studiedNote();
    const before = await state();
    t.anki.front.stub('deleteNotes', null);
    t.anki.front.dropReply('deleteNotes');
    const error = await t.fail('deleteNotes', { notes: [note], confirmDeletion: true });
    await t.anki.call('deleteNotes', { notes: [note] });
    await undo({ changeId: /as change (\w+)/.exec(error)![1] });
    expect(await state()).toEqual(before);
  });

  it('needs force for an edit whose outcome it could not read', async () => {
    const { card } = await studiedNote();
    t.anki.front.stub('setSpecificValueOfCard', async (params, engine) => {
      t.anki.front.closeProfile();
      return engine.call('setSpecificValueOfCard', params);
    });
    const change = await t.call('set_flag', { cards: [card], flag: 4 });
    expect(change.warning).toContain('may need force');
    t.anki.front.reset();

    expect((await t.call('list_changes')).changes[0].warning).toContain('Its end was not recorded');
    expect(await t.fail('undo_change', { change_id: change.changeId })).toContain('may have changed since');
    await undo(change, true);
    expect((await cardOf(t.anki, card)).flags).toBe(0);
  });

  it('refuses in another profile, even with force', async () => {
    const { note } = await studiedNote();
    const { changeId } = await remove(note);
    t.anki.front.stub('getMediaDirPath', '/Anki2/Work/collection.media');
    expect(await t.fail('undo_change', { change_id: changeId, force: true })).toMatch(
      /another Anki profile.*Work/,
    );
    expect(await noteOf(t.anki, note)).toEqual({});
  });

  it('destroys nothing when the journal cannot be written, while adding and studying go on', async () => {
    const home = tempFolder();
    writeFileSync(join(home, 'journal'), 'in the way');
    const server = await serve({ ANKIMCP_HOME: home });
    const { note, cards } = await studiedNote();
    await t.anki.call('storeMediaFile', { filename: 'safe.png', data: pictureData() });
    const before = await state();
    const destructive = {
      deleteNotes: { notes: [note], confirmDeletion: true },
      updateNoteFields: { note: { id: note, fields: { Back: 'x' } } },
      forgetCards: { cards },
      deleteMediaFile: { filename: 'safe.png' },
      removeModelField: { modelName: 'Basic', fieldName: 'Back', confirmDeletion: true },
    };
    for (const [tool, args] of Object.entries(destructive)) {
      expect(await server.fail(tool, args)).toMatch(/was not made.*cannot be written.*ANKIMCP_JOURNAL=false/);
    }
    expect(await state()).toEqual(before);

    const added = await server.call('addNote', {
      deckName: 'Default',
      modelName: 'Basic',
      fields: { Front: 'still' },
    });
    for (const result of [added, await server.call('suspend', { cards })]) {
      expect([result.changeId, result.warning]).toEqual([
        undefined,
        expect.stringContaining('cannot be undone'),
      ]);
    }

    rmSync(join(home, 'journal'));
    mkdirSync(join(home, 'journal'));
    expect((await server.call('deleteNotes', destructive.deleteNotes)).changeId).toBeDefined();
  });
});

onFront.each(['oct', 'nov'] as const)('with the %s add-on', (addon) => {
  const t = useAnki({ addon });

  it('undoes a move, a tag and a deletion, and names a card that has gone', async () => {
    const [{ note, cards }, gone] = [await seedNote(t.anki, { tags: ['a::b'] }), await seedNote(t.anki)];
    const before = await collectionState(t.anki);
    const changes = [
      await t.call('changeDeck', { cards: [...cards, gone.card], deck: 'Away' }),
      await t.call('addTags', { notes: [note], tags: 'a' }),
      await t.call('deleteNotes', { notes: [gone.note], confirmDeletion: true }),
    ];
    expect(await t.fail('undo_change', { change_id: changes[0].changeId })).toContain(
      `card ${gone.card} has been deleted`,
    );
    for (const { changeId } of changes.reverse()) await t.call('undo_change', { change_id: changeId });
    expect(await collectionState(t.anki)).toEqual(before);
  });
});
