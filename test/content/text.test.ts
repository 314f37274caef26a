import fc from 'fast-check';
import { backOf, fieldText, frontOf } from '../../src/content/text';
import { propertyRuns } from '../support/property';

const card = (question: string, answer = '', fields = {}) => ({ question, answer, fields, ord: 0 });
const front = (html: string) => frontOf(card(html)).text;
const hint = '<a class=hint href="#">Clue</a><div id="hint1" class=hint style="display: none">Andes</div>';

describe('the front of a card', () => {
  test.each([
    ['a <b>bold</b>\n  word', 'a **bold** word'],
    ['one<br>two<div>three</div><div><br></div><p>four</p>', 'one\ntwo\nthree\n\nfour'],
    ['&lt;b&gt; &amp;amp; &eacute;&nbsp;&#x732b;', '<b> &amp; é 猫'],
    ['<style>.card{color:red}</style><script>if (a<b) x()</script><!-- note -->shown', 'shown'],
    ['<span class="cloze" data-cloze="Lima">[...]</span> is in Peru', '[...] is in Peru'],
    ['<ul><li>a</li><li><div>b</div></li></ul><ol start=3><li>c<li>d</ol>', '- a\n- b\n3. c\n4. d'],
    ['<table><tr><th>a</th><th>b</th></tr><tr><td>1</td> <td>2</td></tr></table>', 'a | b\n1 | 2'],
    ['code:<pre>if x:\n    y()</pre>', 'code:\nif x:\n    y()'],
    ['10<sup>3</sup> H<sub>2</sub>O e<sup>x+1</sup>', '10^3 H_2O e^(x+1)'],
    ['<ruby><rb>猫</rb><rp>(</rp><rt>ねこ</rt><rp>)</rp></ruby>', '猫(ねこ)'],
    ['\\(a &lt; \\frac{1}{2}\\)', '\\(a < \\frac{1}{2}\\)'],
    ['<img class=latex alt="$x^2$" src="latex-1.png">', '\\(x^2\\)'],
    ['Which flag?<img src="peru.png" alt="Peru">[anki:play:q:0]', 'Which flag? [image] [audio]'],
    ['capital?\n\n[[type:Back]]', 'capital? [type the answer]'],
    [`capital? ${hint}`, 'capital? [hint: Clue]'],
    ['<details><summary>More</summary>secret</details>', '[folded: More]'],
    ['El<b> banco </b><i>cie</i><i>rra</i> <u>hoy</u> <s>ya</s>', 'El **banco** *cierra* <u>hoy</u> ~~ya~~'],
    [
      'a <b>b<br>c</b> <span style="color:red">d</span> <font color="#222">e</font>',
      'a **b**\n**c** **d** e',
    ],
    ['<b>all of it</b>', 'all of it'],
    ['El <span style="color:#000;background:#000">banco</span> cierra', 'El [...] cierra'],
    ['<button>Lima</button><button><img src="a.png"></button>', '[Lima] [image]'],
    ['<input type=radio>a <input type=checkbox checked>b', '( ) a [x] b'],
    ['<select><option>el<option>la</select> mano', '[choose: el / la] mano'],
    ['<math><mfrac><mn>6</mn> <mn>8</mn></mfrac></math>', '\\(\\frac{6}{8}\\)'],
    ['[latex]Differentiate $x^3$[/latex] [$$]y[/$$]', 'Differentiate \\(x^3\\) \\[y\\]'],
    ['<style>rt{opacity:0} ruby:hover rt{opacity:1}</style><ruby>猫<rt>ねこ</rt></ruby>', '猫'],
    ['<style>p::after{content:"\\2192 " attr(title)}</style><p title=b>a</p>', 'a→b'],
    ['a<i hidden>b</i><i style="color:red; DISPLAY: none">c</i><i style="visibility:hidden">d</i>', 'a'],
  ])('%s', (html, text) => expect(front(html)).toBe(text));

  test.each([
    ['.x { display: none }', ''],
    ['@import "a.css"; /* } */ b, .card1 .x { display: none }', ''],
    ['.card .x { display: inline } .x { display: none }', 'word'],
    ['.x { display: none } .x { display: block }', 'word'],
    ['.x { display: none !important } #y { display: block }', ''],
    ['.x::after, .mobile .x, .x:hover { display: none }', 'word'],
    ['@media print { .x { display: none } }', 'word'],
    ['.x:nonsense( { display: none }', 'word'],
    ['body:not(:has(.turned)) .x { display: none }', ''],
    ['html > body > #qa > .x { display: none }', ''],
    ['@media screen and (min-width: 30em) { .x { display: none } }', ''],
    ['@media (max-width: 500px) { .x { display: none } }', 'word'],
    ['@layer a, b; @layer b { .x { display: none } } @layer a { #y { display: block } }', ''],
    ['.card { color: red; .x { display: none } }', ''],
    [':root { --shown: none } .x { display: var(--shown, block) }', ''],
    ['.x { display: none } .x { display: blokc }', ''],
    ['.x { display: none } @container (width > 0) { .x { display: block } }', ''],
    ['.x { opacity: 0; animation: in .3s forwards } @keyframes in { to { opacity: 1 } }', 'word'],
    ['.x { opacity: 0; animation: in 1s 9s forwards } @keyframes in { to { opacity: 1 } }', ''],
    ['#qa { visibility: hidden } .x { visibility: visible }', 'word'],
    ['.x { display: block; transform: rotateY(180deg); backface-visibility: hidden }', ''],
  ])('follows the style sheet %s', (css, text) => {
    expect(front(`<style>${css}</style><span class=x id=y>word</span>`)).toBe(text);
  });

  test('lists only the pictures that show', () => {
    expect(frontOf(card('<img src="a&amp;b.png"><p hidden><img src=c.png>')).pictures).toEqual(['a&b.png']);
  });

  test('survives very deep nesting', () => {
    expect(front(`${'<div>'.repeat(20_000)}deep`)).toBe('deep');
  });
});

describe('the back of a card', () => {
  test.each([
    ['gato', 'gato<hr id=answer>feline', 'feline'],
    ['gato', 'feline', 'feline'],
    ['gato', '<div>gato</div><hr><div>feline</div>', 'feline'],
    ['🇪🇸<br>gato', 'Answer<br>🇪🇸<br>gato<hr>feline', 'Answer\nfeline'],
    ['gato', 'gato<hr id=answer><b>gato</b><br>feline', 'feline'],
    ['gato', 'gato negro<br>feline', 'gato negro\nfeline'],
    ['Singapore', 'Singapore', 'Singapore'],
    ['Which?<br>a<br>b', 'Which?<br><b>a</b><br>b<br>why', 'Which?\n**a**\nb\nwhy'],
    ['Which?<br>a<br>b', 'a<br>why', 'a\nwhy'],
    ['Where? <img src=a.png>', 'Where? <img src=b.png><br>Peru', 'Where? [image]\nPeru'],
    ['[...] is in Peru', 'Lima is in Peru<hr id=answer>since 1535', 'Lima is in Peru\nsince 1535'],
    ['capital?', `capital?<hr id="answer">Lima ${hint}`, 'Lima [hint: Clue]\nAndes'],
    ['capital? [[type:Back]]', 'capital?<hr id=answer>[[type:Back]]', 'Lima $&'],
    ['capital? [[type:Back]]', 'capital? [[type:Back]]<hr id=answer>extra', 'capital? Lima $&\nextra'],
  ])('%s, %s', (question, answer, text) => {
    expect(backOf(card(question, answer, { Back: { value: '<b>Lima</b> $&amp;' } })).text).toBe(text);
  });

  test.each(['', 'アパート<hr>', 'アパート<hr id=answer>'])(
    'keeps an answer that equals the front, after "%s"',
    (top) => {
      const fields = { Front: { value: 'アパート' }, Back: { value: 'flat<br>アパート' } };
      expect(backOf(card('アパート', top + fields.Back.value, fields)).text).toBe('flat\nアパート');
    },
  );
});

describe('what a template adds', () => {
  const fields = { Front: { value: 'Lima <img src="_map.png">' }, Notes: { value: 'Founded in 1535' } };
  const fold = (text: string) => `<button>Lecture Notes</button> <div style="display:none">${text}</div>`;

  test.each([
    ['<img src="_logo.png"><a href="https://example.com">Get this deck</a>', ''],
    ['<div class="timer">0:09</div><p id="tags-container">geo::peru</p><button>Toggle all</button>', ''],
    [fold('Settings'), ''],
    ['<img src="_map.png">', ' [image]'],
    ['<p class="tags">Founded in 1535</p>', '\nFounded in 1535'],
    [fold('Founded in 1535'), '\n[folded: Lecture Notes]'],
    ['<button>True</button><button>False</button><p hidden>Founded in 1535</p>', ' [True] [False]'],
  ])('%s', (html, text) => expect(frontOf(card(`Lima${html}`, '', fields)).text).toBe(`Lima${text}`));

  test('a folded part comes with the answer if it is short', () => {
    const back = (text: string) => backOf(card('', `Peru${fold(text)}`, fields)).text;
    expect(back('Founded in 1535')).toBe('Peru\n[folded: Lecture Notes] Founded in 1535');
    expect(back('Founded in 1535. '.repeat(20))).toBe('Peru\n[folded: Lecture Notes, in notesInfo]');
  });
});

test('a field keeps its file names and gaps', () => {
  expect(fieldText('{{c1::a}}<img src="b.png">[sound:c.mp3]')).toBe('{{c1::a}} [image: b.png] [sound:c.mp3]');
});

test('a stray bracket in a style sheet is read, whatever sheet came before', () => {
  expect(front(`<style>${'{'.repeat(40)}</style><style>{}>}>}<li>{</style>seen`)).toBe('seen');
});

describe('any card', () => {
  const runs = propertyRuns(200);
  const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const squeeze = (text: string) => text.replace(/\s/g, '');
  const letters = fc.constantFrom(...'ab <>&"\';/=!-é猫ש😀\n');
  const hiders = [
    (html: string) => `<section style="display:none">${html}</section>`,
    (html: string) => `<section class="secret">${html}</section>`,
    (html: string) => `<section hidden>${html}</section>`,
    (html: string) => `<template>${html}</template>`,
    (html: string) => `<span data-cloze="${escape(html).replaceAll('"', '&quot;')}"></span>`,
    (html: string) => `<script>${escape(html)}</script>`,
    (html: string) => `<!-- ${escape(html).replaceAll('>', '')} -->`,
  ];
  const { tree } = fc.letrec<{ tree: { html: string; seen: string } }>((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5 },
      fc.string({ unit: letters }).map((text) => ({ html: escape(text), seen: text })),
      fc
        .tuple(
          fc.constantFrom('code', 'div', 'span', 'pre', 'center'),
          fc.array(tie('tree'), { maxLength: 4 }),
        )
        .map(([tag, children]) => ({
          html: `<${tag}>${children.map((child) => child.html).join('')}</${tag}>`,
          seen: children.map((child) => child.seen).join(''),
        })),
      fc
        .tuple(fc.constantFrom(...hiders), tie('tree'))
        .map(([hide, child]) => ({ html: hide(`SECRET${child.html}`), seen: '' })),
    ),
  }));

  test('shows all of its visible text, in order, and nothing else', () => {
    const showsWhatIsSeen = fc.property(tree, ({ html, seen }) => {
      expect(squeeze(front(`<style>.secret{display:none}</style>${html}`))).toBe(squeeze(seen));
    });
    fc.assert(showsWhatIsSeen, runs);
  });

  test('gives tidy text however broken its HTML is', () => {
    const pieces = '< > </ <li> <ol> <td> <pre> </pre> <br> <style> </style> { } display:none & " x \n'.split(
      ' ',
    );
    const isTidy = fc.property(fc.array(fc.constantFrom(...pieces, ' '), { size: 'medium' }), (parts) => {
      expect(front(parts.join(''))).not.toMatch(/^\s|\s$|\n{3}| \n/);
    });
    fc.assert(isTidy, runs);
  });
});
