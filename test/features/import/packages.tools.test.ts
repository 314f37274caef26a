import { join } from 'node:path';
import { itWith, onOwnActions, onStore, target } from '../../support/anki';
import { tempFolder } from '../../support/folders';
import { collectionState, lendToFilteredDeck, study, watchSchema } from '../../support/history';
import { mediaFolderOf } from '../../support/media-folder';
import { seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';
import { fieldsIn, packageFrom, storedNotes } from '../../support/transfer';

// What a package must leave alone. import-export.test.ts has what it brings.

const t = useAnki();
const newAuthor = () => join(tempFolder(), 'c.anki2');
const guidOf = (note: number): Promise<string> => t.anki.python(`result = col.get_note(${note}).guid`);

/** Imports a package, whose dry run must agree, and checks that all that the user had is as it was. */
async function importHarmlessly(path: string, more = {}) {
  const [before, needsOneWaySync] = [await collectionState(t.anki), await watchSchema(t.anki)];
  const { created, skipped, notices, decks } = await t.call('import_notes', { path, ...more, dry_run: true });
  const result = await t.call('import_notes', { path, ...more });
  expect([result.created, result.skipped, result.notices, result.decks]).toEqual([
    created,
    skipped,
    notices,
    decks,
  ]);
  const { media, ...lists } = await collectionState(t.anki);
  for (const [name, list] of Object.entries(lists))
    expect(list).toEqual(expect.arrayContaining(before[name]));
  expect(media).toMatchObject(before.media);
  expect(await needsOneWaySync()).toBe(false);
  return result;
}

describe.each([2, 3])('a package of layout %i', (layout) => {
  const build = (code: string, author = newAuthor()) => packageFrom(t.anki, author, code, layout);

  it.each(['Basic (and reversed card)', 'Cloze'])(
    'leaves a note whose guid it has under a new id, as a %s',
    async (type) => {
      const { note, cards } = await seedNote(t.anki);
      await study(t.anki, cards);
      const path = await build(`
type = other.models.copy(other.models.by_name("${type}"))
note = other.new_note(type)
note.guid, note.fields[0], note.fields[1] = ${JSON.stringify(await guidOf(note))}, "{{c1::reworded}} {{c2::too}}", "b"
other.add_note(note, 1)
add("new beside ${type} ${layout}", "b")`);
      expect(await importHarmlessly(path)).toMatchObject({
        ...{ created: 1, skipped: 1, skippedLines: '1' },
        notices: [{ line: 1, reason: `Your note ${note} differs from the package's, and was kept.` }],
      });
      expect(await storedNotes(t.anki, `nid:${note}`)).toMatchObject([{ type: 'Basic', cards: [0] }]);
    },
  );

  it('leaves a note type whose field and template were made anew, and adds to it', async () => {
    const author = newAuthor();
    const { noteTypes } = await importHarmlessly(await build(`add("remade ${layout}", "a")`, author));
    const path = await build(
      `
basic = other.models.by_name("Basic")
basic["flds"][1]["id"], basic["tmpls"][0]["id"] = 11, 12
other.models.update_dict(basic)
add("remade later ${layout}", "b")`,
      author,
    );
    expect(await importHarmlessly(path)).toMatchObject({ created: 1, noteTypes });
    expect(await fieldsIn(t.anki, `"remade later ${layout}"`)).toEqual([[`remade later ${layout}`, 'b']]);
  });

  it("leaves the copy of its note type that Anki's own import once made", async () => {
    const author = newAuthor();
    const { noteTypes } = await importHarmlessly(await build(`add("copied ${layout}", "a")`, author));
    await t.anki.python(`
original = col.models.by_name(${JSON.stringify(noteTypes[0])})
copy = col.models.copy(original, add=False)
copy["name"], copy["originalId"] = "Copy ${layout}", original["id"]
col.models.add_dict(copy)`);
    await seedNote(t.anki, { model: `Copy ${layout}` });
    expect(await importHarmlessly(await build(`add("copied later ${layout}", "b")`, author))).toMatchObject({
      created: 1,
    });
  });

  it("leaves the user's descriptions, limits and presets, and brings those of a new deck", async () => {
    await seedNote(t.anki, { deck: `Top ${layout}::Shared::Words` });
    const preset = await t.anki.python(`
result = col.decks.add_config_returning_id("Mine")
for name in ["Top ${layout}", "Top ${layout}::Shared::Words"]:
    deck = col.decks.by_name(name)
    deck.update(desc="*mine*", md=True, newLimit=7, conf=result)
    col.decks.save(deck)`);
    const path = await build(`
theirs = other.decks.get_config(1)
theirs.update(id=${preset}, name="Theirs")
theirs["new"]["perDay"] = 999
other.decks.update_config(theirs)
add("described ${layout}", "a")
other.set_deck(add("described too ${layout}", "b").card_ids(), other.decks.id("Shared::More"))
today = dict(limit=500, today=other.sched.today)
for name in ["Shared", "Shared::Words", "Shared::More"]:
    deck = other.decks.by_name(name)
    deck.update(desc="theirs", conf=${preset}, newLimit=50, newLimitToday=today, reviewLimitToday=today)
    other.decks.save(deck)`);
    await importHarmlessly(path, { deck_name: `Top ${layout}` });
    const deck = (name: string) =>
      t.anki.python(`result = col.decks.by_name("Top ${layout}::Shared::${name}")`);
    expect(await deck('Words')).toMatchObject({ desc: '*mine*', md: true });
    expect(await deck('More')).toMatchObject(
      // The store takes no limits from a package.
      { desc: 'theirs', newLimit: onStore ? null : 50, conf: preset },
    );
  });

  it('leaves files whose names differ from its own only in case or form, and shows its own pictures', async () => {
    const folder = await mediaFolderOf(t.anki);
    const named = (name: string) => name.replace('.', `${layout}.`);
    for (const name of ['cell.png', 'r&d.png', 'Same.png', '_logo.png', 'é.png'.normalize('NFD')])
      folder.put(named(name), name === 'Same.png' ? 'theirs' : 'mine');
    const theirs = ['Cell.png', 'R&D.png', 'same.png', 'é.png', '_Logo.png'].map(named);
    const path = await build(`
import html, pathlib
for name in ${JSON.stringify(theirs)}:
    pathlib.Path(other.media.dir(), name).write_text("theirs")
    add("pictured ${layout}", f'<img alt="a > b" src="{html.escape(name)}">')`);

    const before = await collectionState(t.anki);
    const { message, changeId } = await importHarmlessly(path);
    expect(message).toContain(`You already have "${theirs[4]}"`);
    const shown = (await fieldsIn(t.anki, `"pictured ${layout}"`)).map(([, back]) =>
      String(folder.shown(/src="(.*?)"/.exec(back!)![1]!.replace('&amp;', '&'))),
    );
    expect(shown).toEqual(['theirs', 'theirs', 'theirs', 'theirs', 'mine']);
    await t.call('undo_change', { change_id: changeId });
    expect((await collectionState(t.anki)).media).toEqual(before.media);
  });
});

itWith('filtered decks')(
  'refuses a package whose deck is a filtered one of the user, in a dry run too',
  async () => {
    await lendToFilteredDeck(t.anki, 'Cram', (await seedNote(t.anki)).cards);
    const path = await packageFrom(
      t.anki,
      newAuthor(),
      'other.set_deck(add("crammed", "a").card_ids(), other.decks.id("cram::Sub"))',
    );
    for (const dry_run of [true, false])
      expect(await t.fail('import_notes', { path, dry_run })).toContain('deck_name');
    expect(await importHarmlessly(path, { deck_name: 'Aside' })).toMatchObject({
      decks: ['Aside::cram::Sub'],
    });
  },
);

(onOwnActions ? it : it.skip)(
  "takes a package's reviews out of the statistics in an undo, and back in",
  async () => {
    const logged = () => t.anki.python('result = col.db.list("select id from revlog")');
    const code = 'other._backend.grade_now(card_ids=add("studied by its author", "a").card_ids(), rating=3)';
    const [path, before] = [await packageFrom(t.anki, newAuthor(), code), await logged()];
    const { changeId } = await t.call('import_notes', { path });
    const after = await logged();
    const undone = await t.call('undo_change', { change_id: changeId });
    expect([after.length, await logged()]).toEqual([before.length + 1, before]);
    expect(undone.warning ?? '').not.toContain('log');
    await t.call('undo_change', { change_id: undone.changeId });
    expect(await logged()).toEqual(after);
  },
);

(onOwnActions ? it : it.skip)("leaves the choices that Anki's own import offers", async () => {
  const choices = 'result = str(col._backend.get_import_anki_package_presets())';
  await t.anki.python('col.set_config("mergeNotetypes", False); col.set_config("updateNotes", 2)');
  const before = await t.anki.python(choices);
  await importHarmlessly(await packageFrom(t.anki, newAuthor(), 'add("chosen", "a")'));
  expect(await t.anki.python(choices)).toBe(before);
});

(target === 'connect' ? it : it.skip)("leaves the user's note where Anki cannot show its guid", async () => {
  const { note } = await seedNote(t.anki);
  const path = await packageFrom(
    t.anki,
    newAuthor(),
    `other.db.execute("update notes set guid = ? where id = ?", ${JSON.stringify(await guidOf(note))}, add("unseen", "b").id)`,
  );
  t.anki.front.stub('exportPackage', true);
  expect(await importHarmlessly(path)).toMatchObject({
    created: 1,
    message: expect.stringContaining('hidden ids'),
  });
  t.anki.front.reset();
});
