import { join } from 'node:path';
import fc from 'fast-check';
import { parseFragment, serialize } from 'parse5';
import { startAnki, type TestAnki } from '../../support/anki';
import { newCollection } from '../../support/collection';
import { tempFolder } from '../../support/folders';
import { propertyRuns } from '../../support/property';
import { onBothDatabases, serve } from '../../support/store';

// The same notes are in Anki's engine and in the store. Random searches and templates must give the same in both.

const one = fc.constantFrom;
const joined = (parts: fc.Arbitrary<string>, maxLength: number, minLength = 0) =>
  fc.array(parts, { minLength, maxLength }).map((all) => all.join(''));

const WORDS = [
  'cat',
  'Cat',
  'dog',
  'écu',
  'ÉCU',
  '猫',
  'a_b',
  'a*b',
  '50%',
  'x:y',
  '(z)',
  'one two',
  'a-b',
  'c\\d',
  '"q"',
  'or',
];
const MARKUP = [
  ' ',
  '<b>',
  '</b>',
  '<br>',
  '<div>',
  '&nbsp;',
  '&amp;',
  '<img src="cat.png">',
  '[sound:dog.mp3]',
  ' 猫[ねこ]',
];
const GAPS = ['{{c1::cat}}', '{{c2::<i>dog</i>::a pet}}', '{{c3::a {{c1::b}}}}', '{{c2::x::y::z}}'];
const DECKS = ['Default', 'Pets', 'Pets::Cats', 'Pets::Big Cats', 'Petshop', 'École', 'a_b'];
const TAGS = ['pet', 'pet::cat', 'pet::cat::big', 'petal', 'École', 'a_b', 'axb'];
const FIELDS = ['Front', 'Back', 'Add Reverse'];

const field = joined(one(...WORDS, ...MARKUP, ...GAPS), 4);
const reference = fc
  .tuple(
    one('', '', '', 'text:', 'hint:', 'furigana:', 'kana:', 'kanji:', 'type:', 'text:kana:'),
    one(...FIELDS),
  )
  .map(([filter, name]) => `{{${filter}${name}}}`);
const { side } = fc.letrec<{ side: string; section: string }>((tie) => ({
  side: joined(
    fc.oneof(
      { maxDepth: 2 },
      fc.oneof(
        reference,
        reference,
        one('<p>said', '{{Tags}}', '{{Deck}}', '{{Subdeck}}', '{{Card}}', '{{Type}}', '{{ Back }}'),
      ),
      tie('section'),
    ),
    3,
    1,
  ),
  section: fc
    .tuple(one('#', '^'), one(...FIELDS, 'Tags'), tie('side'))
    .map(([sign, name, inner]) => `{{${sign}${name}}}${inner}{{/${name}}}`),
}));

const sample = <T>(values: fc.Arbitrary<T>, numRuns: number) =>
  fc.sample(values, { ...propertyRuns(1), numRuns });
const templates = sample(
  fc.array(
    fc.tuple(
      side.filter((front) => front.includes('{{')),
      side,
      one('', '{{FrontSide}}<hr id=answer>'),
    ),
    { minLength: 1, maxLength: 3 },
  ),
  40,
);
const notes = sample(
  fc.record({
    type: fc.nat(templates.length + 5),
    fields: fc.tuple(field, field, field),
    deck: one(...DECKS),
    tags: fc.subarray(TAGS, { maxLength: 2 }),
    answers: fc.array(fc.integer({ min: 0, max: 3 }), { maxLength: 3 }),
    daysAgo: fc.nat(9),
    deed: one('', '', '', 'suspend', 'bury', 'flag', '0', '3'),
  }),
  400,
);

const text = fc
  .tuple(
    one('', '', '*', '_'),
    one(
      'cat',
      'CAT',
      'do',
      'écu',
      'ÉCU',
      '猫',
      'a_b',
      'a\\_b',
      'a\\*b',
      '50%',
      'x\\:y',
      '\\(z\\)',
      'a-b',
      'c\\\\d',
      '\\"q',
      'png',
      'b>',
      '&',
      'nbsp',
      'c*t',
    ),
    one('', '', '*'),
  )
  .map((parts) => parts.join(''));
const comparison = one('=', '!=', '<', '>', '<=', '>=');
const term = fc.oneof(
  text,
  fc
    .tuple(one('front', 'BACK', 'fr*', 'text', 'add*', 'nothing'), fc.oneof(text, one('', '*', '_*')))
    .map((parts) => parts.join(':')),
  one(
    '"one two"',
    '"front:*one two*"',
    'front:"*one two*"',
    '"or"',
    '"deck:Pets::Big Cats"',
    'deck:"pets::big*"',
    '"card:Card 2"',
  ),
  one('pets', 'Pet*', 'pets::cats', '*cats', 'école', 'a_b', 'a\\_b', '*', 'filtered', 'Default').map(
    (name) => `deck:${name}`,
  ),
  one('pet', 'PET::cat', 'pet*', '*cat', 'pet::*', 'école', 'a_b', 'a\\_b', 'none', '*', '_*').map(
    (name) => `tag:${name}`,
  ),
  one('note:cloze', 'note:basic', 'note:T1*', 'note:t_', 'card:1', 'card:2', 'card:cloze', 'card:card*'),
  one('new', 'learn', 'review', 'due', 'suspended', 'buried', 'buried-manually', 'buried-sibling').map(
    (state) => `is:${state}`,
  ),
  one('flag:0', 'flag:2', 'added:1', 'added:3', 'rated:1', 'rated:5', 'rated:7:1', 'rated:30:4', 'edited:1'),
  fc
    .tuple(one('ivl', 'due', 'reps', 'lapses', 'ease', 'rated'), comparison, one('0', '1', '2', '3', '8'))
    .map(([name, sign, n]) => `prop:${name}${sign}${name === 'rated' ? `-${n}` : n}`),
  one(
    '(',
    ')',
    'and',
    'or',
    '"',
    '""',
    '()',
    ':a',
    'a\\b',
    'flag:9',
    'is:nothing',
    'prop:ivl',
    'rated:x',
    'nid:x',
    '-',
  ),
);
const { search } = fc.letrec<{ search: string; part: string }>((tie) => ({
  search: fc
    .tuple(
      tie('part'),
      joined(
        fc.tuple(one(' ', ' ', ' or ', ' OR ', ' and '), tie('part')).map((parts) => parts.join('')),
        2,
      ),
    )
    .map((parts) => parts.join('')),
  part: fc
    .tuple(
      one('', '', '-'),
      fc.oneof(
        { maxDepth: 2 },
        term,
        term,
        tie('search').map((inner) => `(${inner})`),
      ),
    )
    .map((parts) => parts.join('')),
}));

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
      sides: [question, answer].map((html) => (html.includes('docs.ankiweb.net') ? 'blank' : asPage(html))),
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
