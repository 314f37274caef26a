import { describeWith, onOwnActions } from '../../support/anki';
import { watchSchema } from '../../support/history';
import { cardOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const undo = ({ changeId }) => t.call('undo_change', { change_id: changeId });

/** `change` is Python that edits the dictionary `model`. */
async function newType(modelName: string, change: string) {
  await t.anki.call('createModel', {
    modelName,
    inOrderFields: ['A', 'B', 'C'],
    cardTemplates: [{ Name: 'Card', Front: '{{A}}', Back: '{{B}} {{C}}' }],
  });
  await t.anki.python(`model = col.models.by_name("${modelName}")\n${change}\ncol.models.update_dict(model)`);
  const add = (A: string) => seedNote(t.anki, { model: modelName, fields: { A, B: 'b', C: 'c' } });
  await add('first');
  return add;
}

describeWith('editing of note types')('a removed field', () => {
  const remove = { fieldName: 'B', confirmDeletion: true };
  const font = 'model["flds"][1].update(font="Amiri", size=33, description="In Arabic")';
  const rest = `
model["flds"][1].update(rtl=True, sticky=True, plainText=True, collapsed=True, excludeFromSearch=True, tag=7)
model["sortf"] = 1
model["tmpls"][0]["bafmt"] = "{{B}}!"`;
  /** As text, which keeps the 64 bits of an id. AnkiConnect can set neither that nor the browser's columns. */
  const definition = (name: string) =>
    t.anki.python(`
model = col.models.by_name("${name}")
fields = [{**field, "id": ${onOwnActions ? 'str(field["id"])' : 'None'}} for field in model["flds"]]
result = [fields, model["sortf"], [[each[key] for key in ("qfmt", "afmt", "bafmt"${onOwnActions ? ', "bqfmt"' : ''})] for each in model["tmpls"]], col.db.list("select sfld from notes where mid = ?", model["id"])]`);

  it.each([['font', font], ...(onOwnActions ? [['every option', font + rest]] : [])])(
    'returns with its %s, also after a redo',
    async (modelName, change) => {
      await newType(modelName, change);
      const before = await definition(modelName);
      const undone = await undo(await t.call('removeModelField', { modelName, ...remove }));
      expect(await definition(modelName)).toEqual(before);
      await undo(await undo(undone));
      expect(await definition(modelName)).toEqual(before);
    },
  );

  (onOwnActions ? it.skip : it)('needs force where AnkiConnect could not restore its options', async () => {
    await newType('Beyond', rest);
    const args = { modelName: 'Beyond', ...remove };
    expect(await t.fail('removeModelField', args)).toMatch(/right-to-left.*sort field.*force/);
    expect((await t.call('removeModelField', { ...args, force: true })).warning).toContain('right-to-left');
  });
});

describeWith('editing of note types')('a deck that a template sends its cards to', () => {
  const sendingTo = (deck: string) => newType(deck, `model["tmpls"][0]["did"] = col.decks.id("${deck}")`);
  const override = (modelName: string) =>
    t.anki.python(
      `did = col.models.by_name("${modelName}")["tmpls"][0]["did"]; result = did and col.decks.name(did)`,
    );

  (onOwnActions ? it : it.skip)('is followed through a merge, its undo and its redo', async () => {
    const add = await sendingTo('Old::Verbs');
    await t.anki.call('createDeck', { deck: 'New::Verbs' });
    const needsOneWaySync = await watchSchema(t.anki);
    const merged = await t.call('rename_deck', { deck_name: 'Old', to: 'New', merge: true });
    expect([merged.message, await override('Old::Verbs')]).toEqual([
      expect.stringContaining('follows'),
      'New::Verbs',
    ]);

    const undone = await undo(merged);
    expect(await override('Old::Verbs')).toBe('Old::Verbs');
    await undo(undone);
    expect((await cardOf(t.anki, (await add('later')).card)).deckName).toBe('New::Verbs');
    expect(await needsOneWaySync()).toBe(false);
  });

  (onOwnActions ? it : it.skip)('is let go when it is deleted, and found again by the undo', async () => {
    await sendingTo('Doomed::Below');
    const deleted = await t.call('delete_deck', { deck_name: 'Doomed', confirmDeletion: true });
    expect([deleted.message, await override('Doomed::Below')]).toEqual([
      expect.stringContaining('override'),
      null,
    ]);
    await undo(deleted);
    expect(await override('Doomed::Below')).toBe('Doomed::Below');
  });

  (onOwnActions ? it.skip : it)('is neither deleted nor merged away over AnkiConnect', async () => {
    await sendingTo('Kept');
    expect(await t.fail('rename_deck', { deck_name: 'Kept', to: 'Default', merge: true })).toContain(
      'Deck Override',
    );
    expect(await t.fail('delete_deck', { deck_name: 'Kept', confirmDeletion: true })).toContain(
      'Deck Override',
    );
    expect(await override('Kept')).toBe('Kept');
  });
});
