import { replacer } from '../../../src/content/replace';

it.each([
  ['a Cat, a cat', { find: 'cat', replace: 'dog' }, 'a dog, a dog'],
  ['a Cat, a cat', { find: 'cat', replace: 'dog', matchCase: true }, 'a Cat, a dog'],
  ['1.5 and 125', { find: '1.5', replace: '$1 $&' }, '$1 $&amp; and 125'],
  [
    'cat <img src="cat.png" alt="a > cat">[sound:cat.mp3]',
    { find: 'cat', replace: 'x' },
    'x <img src="cat.png" alt="a > cat">[sound:cat.mp3]',
  ],
  [
    '<div>div</div><style>div {}</style><!-- div -->',
    { find: 'div', replace: 'x' },
    '<div>x</div><style>div {}</style><!-- div -->',
  ],
  ['amp &amp; co', { find: 'amp', replace: 'x' }, 'x &amp; co'],
  ['R&amp;D&nbsp;lab &lt;3', { find: 'R&D lab', replace: 'a < b' }, 'a &lt; b &lt;3'],
  ['{{c1::c1: x::hint}}', { find: 'c1:', replace: 'y' }, '{{c1::y x::hint}}'],
  ['{{c1::a::b}}: c', { find: ':', replace: ';' }, '{{c1::a::b}}; c'],
  ['frac \\(\\frac12\\)', { find: 'frac', replace: 'x' }, 'x \\(\\frac12\\)'],
  ['\\(\\frac12\\)', { find: '\\frac', replace: '\\dfrac' }, '\\(\\dfrac12\\)'],
  ['<b>x</b>', { find: '<b>x</b>', replace: '<i>x</i>' }, '<i>x</i>'],
  ['a&lt;b', { find: '(?<all>a.b)', replace: '<b>$<all></b>', regex: true }, '<b>a&lt;b</b>'],
  ['Doe, Jo', { find: '(\\w+), (\\w+)', replace: '$2 ${1} $$', regex: true }, 'Jo Doe $'],
  ['<b>a</b> b', { find: '^', replace: '- ', regex: true }, '- <b>a</b> b'],
  ['a <img src="x.png"> b', { find: 'a.*b', replace: 'c', regex: true }, 'a <img src="x.png"> b'],
  ['caf\u00e9', { find: 'cafe\u0301', replace: 'x' }, 'x'],
])('in %s, %j gives %s', (html, request, expected) => {
  expect(replacer(request)(html).html).toBe(expected);
});
