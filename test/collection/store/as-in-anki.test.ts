import { join } from 'node:path';
import fc from 'fast-check';
import { parseFragment, serialize } from 'parse5';
import { startAnki, type TestAnki } from '../../support/anki';
import { newCollection } from '../../support/collection';
import { tempFolder } from '../../support/folders';
import { propertyRuns } from '../../support/property';
import { FIELDS, notes, search, templates } from '../../support/random-collection';
import { onBothDatabases, serve } from '../../support/store';

// The same notes are in Anki's engine and in the store. Random searches and templates must give the same in both.

let anki: TestAnki;
const path = join(tempFolder(), 'all.apkg');

beforeAll(async () => {
  anki = await startAnki({ target: 'engine', collection: newCollection('col.crt -= 400 * 86400') });
  await anki.python(`
import json
from anki.collection import ExportAnkiPackageOptions
prefs = col.get_preferences(); prefs.scheduling.rollover = 0; col.set_preferences(prefs)
col.set_config("fsrs", True)
templates, notes = json.loads(${JSON.stringify(JSON.stringify([templates, notes]))})
types = []
for n, cards in enumerate(templates):
    model = col.models.new(f"T{n}")
    for name in ${JSON.stringify(FIELDS)}:
        col.models.add_field(model, col.models.new_field(name))
    for at, (front, back, head) in enumerate(cards):
        col.models.add_template(model, {**col.models.new_template(f"Card {at + 1}"), "qfmt": f"{front}<!--{at}-->", "afmt": head + back})
    types.append(col.models.get(col.models.add_dict(model).id))
# Under other names than the store's own, which a package never replaces.
for stock in ["Cloze", "Basic (optional reversed card)"]:
    types += [col.models.copy(col.models.by_name(stock))] * 3
for given in notes:
    note = col.new_note(types[given["type"]])
    note.fields, note.tags = given["fields"][:len(note.fields)], given["tags"]
    col.add_note(note, col.decks.id(given["deck"]))
    cards, deed = note.card_ids()[:1], given["deed"]
    for rating in given["answers"]:
        col._backend.grade_now(card_ids=cards, rating=rating)
    col.db.execute("update or ignore revlog set id = id - ? * 86400000 where cid = ?", given["daysAgo"], cards[0])
    if deed == "suspend": col.sched.suspend_cards(cards)
    elif deed == "bury": col.sched.bury_cards(cards)
    elif deed == "flag": col.set_user_flag_for_cards(2, cards)
    elif deed: col.sched.set_due_date(cards, deed)
col.export_anki_package(out_path=${JSON.stringify(path)}, options=ExportAnkiPackageOptions(with_scheduling=True), limit=None)`);
});
afterAll(() => anki.stop());

const NO_LATEX = 'LaTeX image generation is disabled in the preferences.';
const sorted = (ids: number[]) => ids.toSorted((a, b) => a - b);

/** As a browser reads it. Each opens a hint by a script of its own. */
const asPage = (html: string) =>
  serialize(parseFragment(html.replace(/\s+(onclick="[^"]*"|id="hint\w*"|draggable=false)/g, '')));

onBothDatabases('on the same notes as Anki', (newPlace) => {
  async function filledStore() {
    const { call, store } = await serve(await newPlace(), { TOOLSETS: 'store' });
    expect(await call('import_notes', { path })).toMatchObject({ created: notes.length });

    return store;
  }

  it('a search finds the same cards, or is refused by both', async () => {
    const store = await filledStore();
    const sizes = new Set<number>();
    const property = fc.asyncProperty(search, async (query) => {
      const [ours, theirs] = await Promise.all(
        [store, anki].map((each: any) => each.call('findCards', { query }).then(sorted, () => 'refused')),
      );
      expect(ours).toEqual(theirs);
      sizes.add(ours.length);
    });
    await fc.assert(property, propertyRuns(1000));
    expect(sizes.size).toBeGreaterThan(100);
  }, 3_600_000);

  it('a note makes the same cards, with the same sides', async () => {
    const store = await filledStore();
    const cards = sorted(await anki.call('findCards', { query: '' }));
    const [ours, theirs] = await Promise.all([
      store.call('cardsInfo', { cards }),
      anki.call('cardsInfo', { cards }),
    ]);
    const sides = ({ question, answer, fields }: any) => ({
      fields,
      sides: [question, answer].map((html) =>
        html.includes('docs.ankiweb.net') ? 'blank' : asPage(html.replaceAll(NO_LATEX, '')),
      ),
    });

    for (const [at, card] of theirs.entries()) expect(sides(ours[at])).toEqual(sides(card));

    // Added anew, so that it is the store that decides which cards there are.
    const originals = await anki.call('notesInfo', { query: '' });
    const drafts = originals.map(({ modelName, tags, fields }) => ({
      ...{ modelName, tags, deckName: 'Again' },
      fields: Object.fromEntries(Object.entries<any>(fields).map(([name, { value }]) => [name, value])),
    }));
    const added = await store.call('addNewNotes', { notes: drafts, inBulk: true });
    const facts = await store.call('cardFacts', { query: 'deck:Again' });
    for (const [at, { noteId }] of originals.entries()) {
      const ordinals = (all: any[], note?: number) =>
        sorted(all.filter((card) => card.note === note).map(({ ord }) => ord));
      expect([drafts[at], ordinals(facts, added[at]!.noteId)]).toEqual([
        drafts[at],
        ordinals(theirs, noteId),
      ]);
    }
  });
});
