import fc from 'fast-check';
import { propertyRuns } from './property';

// Seeded templates and notes, and the searches to try on them.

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
const FORMULAS = ['[$]x^2[/$]', '[$$]a&lt;b<br>c[/$$]', '[latex]\\emph{"d"}[/latex]'];
const GAPS = ['{{c1::cat}}', '{{c2::<i>dog</i>::a pet}}', '{{c3::a {{c1::b}}}}', '{{c2::x::y::z}}'];
const DECKS = ['Default', 'Pets', 'Pets::Cats', 'Pets::Big Cats', 'Petshop', 'École', 'a_b'];
const TAGS = ['pet', 'pet::cat', 'pet::cat::big', 'petal', 'École', 'a_b', 'axb'];
export const FIELDS = ['Front', 'Back', 'Add Reverse'];

const field = joined(one(...WORDS, ...MARKUP, ...FORMULAS, ...GAPS), 4);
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
export const templates = sample(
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
export const notes = sample(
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
export const { search } = fc.letrec<{ search: string; part: string }>((tie) => ({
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
