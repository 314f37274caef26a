import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { seedMany } from '../../support/managing';
import { propertyRuns } from '../../support/property';
import { noteOf, seedNote } from '../../support/seed';
import { useAnki } from '../../support/server';

const t = useAnki();
const TEXTS = [
  'Straße (f)',
  'año o no',
  'кот, котёнок, Кот',
  'ΟΔΟΣ οδός',
  '猫 ねこ ٣4',
  'a😀b baac',
  'İi ſs K\nx_y',
  'it is $20',
];

describe("as Anki's own Find and Replace", () => {
  let ours: number[], theirs: number[];
  beforeAll(async () => {
    const fields = `[str(n), ${JSON.stringify(TEXTS)}[n]]`;
    ours = await seedMany(t.anki, { deck: 'Ours', total: TEXTS.length, fields });
    theirs = await seedMany(t.anki, { deck: 'Theirs', total: TEXTS.length, fields });
  });

  async function compare(find: string, replace: string, regex = true, match_case = false) {
    const args = { find, replace, regex, match_case };
    const { isError } = await t.raw('find_replace', { query: 'deck:Ours', field: 'Back', ...args });
    const [isRefused, got, expected] = await t.anki.python(`
import json
args = json.loads(${JSON.stringify(JSON.stringify(args))})
try:
    col.find_and_replace(note_ids=[${theirs}], search=args["find"], replacement=args["replace"], regex=args["regex"], match_case=args["match_case"], field_name="Back")
    result = [False]
except Exception:
    result = [True]
for ids in [${ours}], [${theirs}]:
    notes = [col.get_note(each) for each in ids]
    result.append([note["Back"] for note in notes])
    for note, text in zip(notes, ${JSON.stringify(TEXTS)}):
        note["Back"] = text
    col.update_notes(notes)`);
    expect([args, !!isError, got]).toEqual([args, isRefused, expected]);
  }

  it.each([
    ['(\\w+) \\(f\\)', 'die $1'],
    ['\\bo\\b', 'u'],
    ['\\bкот\\b', 'cat'],
    ['\\<кот\\>', 'cat'],
    ['(?-i)кот', 'cat'],
    ['(?P<word>\\pL+) (x)?(\\S)', '$3$2 $word ${1}s $$'],
    ['\\p{Han}|[[:digit:]]', '-'],
    ['[\\w&&[^a-z]]', '-'],
    ['(?m)^|a*', '-'],
    ['(a)\\1', '-'],
  ])('%s to %s', (find, replace) => compare(find, replace));

  it.each(['$20', 'οδος', 'S', '(f)'])('the plain text %s', (find) => compare(find, '$20 $1', false));

  it('on generated patterns', async () => {
    const atoms =
      String.raw`\w \W \d \s \S . a ß к σ [а-я] [^a] \pL \b \B ^ $ (\w) (a|о) (?i:k) (?s:.) [ \z`.split(' ');
    const piece = fc.tuple(
      fc.constantFrom(...atoms),
      fc.constantFrom('', '', '+', '*', '?', '+?', '{2}', '|'),
    );
    const pattern = fc
      .array(piece, { minLength: 1, maxLength: 4 })
      .map((pieces) => `(${pieces.flat().join('')})`);
    await fc.assert(
      fc.asyncProperty(
        pattern,
        fc.constantFrom('', '[$1]', '${0}$0'),
        fc.boolean(),
        (find, replace, matchCase) => compare(find, replace, true, matchCase),
      ),
      propertyRuns(15),
    );
  });
});

it('keeps hidden an answer that gains "::", also from the voice', async () => {
  const { note, card } = await seedNote(t.anki, { model: 'Cloze', fields: { Text: 'Use {{c1::vector}}' } });
  await t.call('find_replace', { query: `nid:${note}`, find: 'vector', replace: 'std::vector' });
  await t.call('update_notes', { notes: [{ id: note }], speak: { field: 'Text', lang: 'en_US' } });
  expect((await t.call('present_card', { card_id: card })).card.front).not.toMatch(/std|vector/);
  expect((await t.call('present_card', { card_id: card, show_answer: true })).card.back).toContain(
    'std::vector',
  );
  const spoken = await t.anki.python(`result = col.get_card(${card}).question_av_tags()[0].field_text`);
  expect(spoken).not.toMatch(/std|vector/);
});

it('answers other calls while a slow pattern runs, and then stops it', async () => {
  const { note } = await seedNote(t.anki, { fields: { Front: 'slow', Back: 'A'.repeat(400_000) } });
  // Each match is one letter, and is known only at the end of the text.
  const slow = t.fail('find_replace', {
    query: `nid:${note}`,
    find: '.*[^A-Z]|[A-Z]',
    replace: 'b',
    regex: true,
    field: 'Back',
  });
  let [pings, isOver] = [0, false];
  void slow.finally(() => (isOver = true));
  for (; !isOver; pings++) await Promise.all([t.client.ping(), sleep(100)]);
  expect(await slow).toContain('Simplify');
  expect(pings).toBeGreaterThan(5);
  expect((await noteOf(t.anki, note)).fields.Back.value).not.toContain('b');
});
