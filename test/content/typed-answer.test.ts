import { compareTyped, comparisonHtml, expectedAnswer } from '../../src/content/typed-answer';

const expected = (marker: string, value: string, ord = 0) =>
  expectedAnswer({ question: `ask [[type:${marker}]]`, fields: { F: { value } }, ord });

test.each([
  ['F', '<b>a</b>&nbsp;&amp;<br>H<sub>2</sub>O [sound:a.mp3]', 'a & H2O'],
  ['cloze:F', '{{c1::Lima::city}} is in {{c2::Peru}}', 'Lima'],
  ['cloze:F', '{{c1::a}} {{c1::b}}', 'a, b'],
  ['cloze:F', '{{c1::a}} {{c1::a}}', 'a'],
  ['cloze:F', '{{c1::a {{c2::b::hint}} c}}', 'a b c'],
  ['Missing', 'a', undefined],
])('[[type:%s]] of %s', (marker, value, text) => expect(expected(marker, value)?.text).toBe(text));

test.each([
  ['F', 'élan', 'e\u0301lan', true],
  ['F', 'élan', 'elan', false],
  ['nc:F', 'élan', 'elan', true],
  ['nc:F', 'Lima', 'lima', false],
])('[[type:%s]] of %s, typed as %s', (marker, value, typed, correct) => {
  expect(compareTyped(expected(marker, value)!, typed).correct).toBe(correct);
});

test('marks what was wrong and what was missed', () => {
  expect(compareTyped(expected('F', 'Lima')!, 'lima').parts).toEqual([
    { text: 'l', kind: 'bad' },
    { text: 'L', kind: 'missed' },
    { text: 'ima', kind: 'good' },
  ]);
});

test.each([
  ['F', 'biblioteca', 'bibloteca', 'bibl{-}oteca / bibl{i}oteca'],
  ['nc:F', 'élève', 'elev', 'elev{-} / élèv{e}'],
  ['F', 'abc', 'xbcd', '[x]bc[d] / {a}bc'],
])('shows [[type:%s]] of %s, typed as %s, with the marks of Anki', (marker, value, typed, marks) => {
  const shown = comparisonHtml(expected(marker, value)!, typed)
    .replace(/<br>.*<br>/, ' / ')
    .replace(/<span class="typeMissed">(.*?)<\/span>/g, '{$1}')
    .replace(/<span class="typeBad">(.*?)<\/span>/g, '[$1]')
    .replace(/<.*?>/g, '');
  expect(shown).toBe(marks);
});
