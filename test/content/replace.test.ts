import { replaceByPattern } from '../../src/content/anki-regex';
import { replaceLiterally } from '../../src/content/replace';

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
  ['it is X', { find: 'X', replace: '$20 or $HOME', regex: true }, 'it is $20 or $HOME'],
  ['ab', { find: '(a)', replace: '$1x', regex: true }, 'axb'],
  ['a List&lt;int&gt;', { find: 'List<int>', replace: 'Box<B>' }, 'a Box&lt;B&gt;'],
  ['a List<int>', { find: 'List<int>', replace: 'List<long>' }, 'a List<long>'],
  ['Vec&lt;u8&gt;', { find: 'Vec<(\\w+)>', replace: '[$1]', regex: true }, '[u8]'],
  ['#include &lt;stdio.h&gt;', { find: '<stdio.h>', replace: '<cstdio>' }, '#include &lt;cstdio&gt;'],
  ['<b>x</b> &lt;b&gt;', { find: '<[^>]+>', replace: '', regex: true }, 'x &lt;b&gt;'],
  ['only &lt;b&gt;', { find: '<b>', replace: '' }, 'only &lt;b&gt;'],
  ['only &lt;b&gt;', { find: '<.*?>', replace: '', regex: true }, 'only &lt;b&gt;'],
  [
    'vector {{c1::vector}}',
    { find: 'vector', replace: 'std::vector' },
    'std::vector {{c1::std:<wbr>:vector}}',
  ],
  ['{{c1::a::hint}}', { find: 'a', replace: 'a:' }, '{{c1::a:<wbr>::hint}}'],
  ['{{c1::x}}', { find: 'x', replace: '{{x}}' }, '{{c1::{{x}<wbr>}<wbr>}}'],
  ['{{c1::a:-:b}}', { find: '-', replace: '' }, '{{c1::a:<wbr>:b}}'],
  ['{{c1::std:<wbr>:vector}}', { find: 'std::vector', replace: 'list' }, '{{c1::list}}'],
  [
    'a std::map',
    { find: 'std::\\w+', replace: '{{c1::$0::type}}', regex: true },
    'a {{c1::std:<wbr>:map::type}}',
  ],
  ['<b>a::b</b>', { find: '<b>(.*?)</b>', replace: '{{c1::$1}}', regex: true }, '{{c1::a:<wbr>:b}}'],
  ['{{c1::<b>a::hint</b>}}', { find: '<b>(.*?)</b>', replace: '$1', regex: true }, '{{c1::a::hint}}'],
  ['{{c1::\\(\\pi\\)}}', { find: '\\pi', replace: 'e^{x^{2}}' }, '{{c1::\\(e^{x^{2} }\\)}}'],
  ['{{c1::a}}', { find: '{{c1::a}}', replace: '{{c1::a::hint}}' }, '{{c1::a::hint}}'],
])('in %s, %j gives %s', (html, request, expected) => {
  const replace = 'regex' in request ? replaceByPattern : replaceLiterally;
  expect(replace({ request, texts: [html] })[0]?.html).toBe(expected);
});

it('refuses a group that the pattern lacks, where Anki would erase the match', () => {
  const request = { find: '(a)', replace: '$20', regex: true };
  expect(() => replaceByPattern({ request, texts: [] })).toThrow('write $$');
});
