import { gapNumbers } from '../../src/content/cloze';
import { noteWordsOf, sidesOf } from '../../src/content/coverage';
import { headwordsOf, markedIn } from '../../src/content/headwords';
import { renderMarkdown } from '../../src/content/markdown';
import { withoutMarkup } from '../../src/content/markup';
import { keysOfSource, sourcesIn } from '../../src/content/media-names';
import { occlusionOf } from '../../src/content/occlusion';
import { overlayMasks, overlayOf } from '../../src/content/occlusion-overlay';
import { hasHandlers, hasScripts, reviewerHtml } from '../../src/content/reviewer';
import { fingerprintOf } from '../../src/content/similarity';
import { showStrayTags } from '../../src/content/stray-tags';
import { cardOrdinals, clozeFieldsIn, fieldsShownBy, renderCards } from '../../src/content/template';
import { backOf, fieldText, withoutSounds } from '../../src/content/text';
import { expectedAnswer, expectedInGaps } from '../../src/content/typed-answer';
import { NoteWords } from '../../src/content/visible-text/note-words';
import { NoteFindings } from '../../src/features/audit/note-findings';
import { markupWarning, noteOf } from '../../src/features/srs/entries';
import { cleanTags } from '../../src/features/tags/tag-names';
import { cellToHtml } from '../../src/formats/lists/cell-html';
import { findLayout } from '../../src/formats/lists/header';
import { rawHtmlOf } from '../../src/formats/lists/markdown-field';
import { readListText } from '../../src/formats/lists/source';
import { readTabs, readWorkbook } from '../../src/formats/lists/workbook';
import { isSimple } from '../../src/formats/parsing/plain-reader';
import { toCsv } from '../../src/formats/writing/csv';
import { spell } from '../../src/formats/writing/spelling';

// What the fuzzer feeds, and to whom.

const split = (text: string) => text.split('¦');
const SIGNS = [
  ...' \n\t"\'`*_~$\\#|,;:=<>[](){}!?&-+./@%^a1é猫😀\u0301\u00a0\ufffc\ue0f0\0',
  '\ud800',
  '\r\n',
  '\n\n',
];
const GAPS = split('{{c1::¦{{c2,3::¦{{c99999999999999999999::¦}}¦::¦{{¦image-occlusion:rect:left=.1');
const MEDIA = split(
  '[sound:¦[image: ¦[audio¦[anki:tts lang=en]¦[anki:tts¦[/anki:tts]¦[anki:play:q:0]¦[latex]¦[/latex]¦[$]¦[/$]¦[[type:¦]]',
);
const HTML = split(
  '<div>¦</div>¦<b>¦</b>¦<p>¦<br>¦<a ¦<a class=hint¦<img ¦ src=¦ class="¦ style="¦ onclick=¦<span ¦color¦<table>¦<td>¦<ol start=¦<li>¦<svg>¦<math>¦<mfrac>¦<select>¦<details>¦<summary>¦<button>¦<ruby>¦<rt>¦<sup>¦<pre>¦<code>¦<template>¦<hr id=answer>¦<script>¦</script>¦<!--¦-->¦&amp;¦&#x110000;¦&nbsp;¦</field>¦<frameset>¦<constructor>¦<i data-shape=polygon data-points="1,2 ¦<i id=io-overlay>¦<img src=a>¦<img class=latex alt="¦<input type=',
);
const CSS = split(
  '<style>¦</style>¦p{¦display:none¦color:¦content:¦var(--a)¦var(¦--a:¦--constructor:¦attr(constructor)¦@media ¦@import ¦@layer ¦@keyframes a{to{¦animation:a 1s both¦(width>¦(constructor:¦1px¦1constructor¦:has(¦:not(¦::before¦!important¦url(¦/*¦*/¦font:¦constructor:¦__proto__',
);
const MARKDOWN = split(
  '\nQ: ¦\nA: ¦\nC: ¦\n# ¦\n- ¦\n\t- ¦\n> ¦\n1. ¦\n```¦~~~¦{=html}¦\n---\n¦\n?\n¦\n|-|-|\n¦$$¦\\(¦\\)¦\\[¦![¦](¦![[¦[[¦**¦==¦;;¦:::¦ #card¦#flashcards¦{{cloze ¦((¦))¦\nid:: ¦\ntags:: ¦\ndeck: ¦*a ¦&a ¦\nSTART\nBasic\n¦\nEND\n¦STARTI [Basic] ¦ ENDI¦\nBack: ¦\nTags: ¦\nTARGET DECK: ¦\nFROZEN - Basic:\n¦<!--ID: 1234567890123-->¦<!--SR:¦\n<!-- note {¦"tags":¦} -->\n¦#+BEGIN_SRC¦#+END_SRC',
);
const TABLE = split(
  'Front,Back\n¦\n#separator:¦\n#columns:¦\n#html:true¦\n#tags column:¦sep=¦ - ¦""¦a,b\n¦constructor',
);
const XML = split(
  '<row>¦<row r="x">¦</row>¦<c>¦<c r="XFD1">¦<c t="s">¦<c t="e">¦<c s="0">¦<c s="length">¦</c>¦<v>¦</v>¦1e308¦-1¦<t>¦</t>¦<si>¦</si>¦<f>¦_x0041_¦<sheet name="a"/>¦<cellXfs><xf numFmtId="¦constructor¦14¦"/>¦<numFmts><numFmt numFmtId="1" formatCode="',
);

const OFFICE =
  'w:p w:r w:t w:tbl w:tr w:tc w:br w:sym w:numPr w:pStyle w:vertAlign w:rPr w:pPr w:ruby w:rt m:oMath m:f m:num m:sSup m:nary m:d m:e m:chr m:t constructor'
    .split(' ')
    .flatMap((name) => [`<${name}>`, `</${name}>`, `<${name} w:val="constructor" w:char="zz"/>`]);

export const PIECES = {
  office: [...OFFICE, 'a', '&#xd800;', '\n\n', '00:03.000 --> 00:04.000\n'],
  field: [...SIGNS, ...GAPS, ...MEDIA, ...HTML],
  page: [...SIGNS, ...MEDIA, ...HTML, ...CSS, ...CSS],
  markdown: [...SIGNS, ...GAPS, ...MEDIA, ...MARKDOWN, ...HTML.slice(0, 9)],
  list: [...SIGNS, ...GAPS, ...MARKDOWN, ...TABLE],
  xml: [...XML, '1', '<', '"'],
};

type Target = [pieces: string[], read: (text: string) => unknown];

const cardOf = (html: string) => ({ question: html, answer: html, ord: 0, fields: { A: { value: html } } });
const designOf = (front: string, isCloze = false) => ({
  name: 'T',
  isCloze,
  css: '',
  templates: [{ name: 'C', front, back: front }],
});
const noteOf = (A: string) => ({ fields: { A }, tags: [], deckName: 'D' });
const textsOf = (text: string) => ({ question: text, answer: text });
const workbookOf = (xml: string) => {
  const names = ['xl/workbook.xml', 'xl/sharedStrings.xml', 'xl/styles.xml', 'sheet'];
  return { path: 'a.xlsx', parts: new Map(names.map((name) => [name, Buffer.from(xml)])) };
};
const readIfSimple = (html: string) => isSimple(cardOf(html)) && backOf(cardOf(html));
const { field, page, markdown, list, xml } = PIECES;

/** These run under limits whatever the text, so they may be slow, but must not fail in any other way. */
export const LIMITED: Record<string, Target> = {
  list: [list, (text) => readListText({ text, steering: {} })],
  side: [page, (html) => backOf(cardOf(html))],
  'style sheet': [page, (css) => backOf(cardOf(`<style>${css}</style><p class=a style="${css}">a</p>`))],
  template: [
    field,
    (text) => renderCards(designOf(`{{cloze:A}}{{furigana:A}}{{tts en:A}}${text}`, true), noteOf(text)),
  ],
  tabs: [xml, (text) => readTabs(workbookOf(text))],
  sheet: [
    xml,
    (text) =>
      readWorkbook({
        ...workbookOf(text),
        tabs: { visible: [{ name: 'a', part: 'sheet' }], countsFrom1904: true },
      }),
  ],
};

/** These are spared the limits on short text. */
export const QUICK_IF_SHORT: Record<string, Target> = {
  field: [field, fieldText],
  'simple card': [
    field,
    (html) =>
      readIfSimple(`<style>div div div div div u, b > b { color: red }</style>${html.slice(0, 1900)}`),
  ],
  'simple sheet': [
    page,
    (css) => readIfSimple(`<style>p{${css.slice(0, 1500)}}</style>${'<p>a'.repeat(100)}`),
  ],
  markdown: [markdown, (text) => renderMarkdown({ markdown: text })],
  spelling: [markdown, spell],
  cell: [field, (cell) => cellToHtml(cell, undefined)],
  reviewer: [field, (html) => reviewerHtml(cardOf(html), 'question')],
  masks: [
    field,
    (html) => [occlusionOf(html), overlayOf(html), overlayMasks(`<svg width="1" height="1">${html}`)],
  ],
};

/** These have no limits, so they must be quick on any text. */
export const ALWAYS_QUICK: Record<string, Target> = {
  markup: [field, (html) => [withoutMarkup(html), rawHtmlOf(html)]],
  'stray tags': [field, showStrayTags],
  gaps: [field, gapNumbers],
  'template tags': [
    field,
    (text) => [cardOrdinals(designOf(text), { A: text }), fieldsShownBy(text), clozeFieldsIn(text)],
  ],
  sounds: [field, withoutSounds],
  scripts: [
    field.filter((piece) => !piece.includes('io-overlay')),
    (html) => [hasScripts(cardOf(html), 'question'), hasHandlers(cardOf(html))],
  ],
  'typed answer': [
    field,
    (html) => [expectedAnswer(cardOf(`[[type:A]]${html}`)), expectedInGaps(cardOf(`class=cloze ${html}`))],
  ],
  'note words': [field, (html) => new NoteWords(cardOf(html).fields).quotedIn(html)],
  similarity: [field, (text) => fingerprintOf(textsOf(text))],
  matching: [
    field,
    (text) => [
      markedIn(text),
      headwordsOf(textsOf(text)),
      noteWordsOf(textsOf(text)),
      sidesOf(textsOf(text)),
    ],
  ],
  'media names': [field, (html) => sourcesIn(html).map(keysOfSource)],
  duplicates: [
    field,
    (value) => new NoteFindings([]).see({ modelName: 'T', fields: { A: { value, order: 0 } } } as never),
  ],
  'store card': [field, (front) => [markupWarning([{ front }]), noteOf({ front, back: 'b' })]],
  tags: [list, (text) => cleanTags([text])],
  header: [
    list,
    (text) => findLayout({ rows: [{ line: 1, cells: [text, text] }], directives: new Map() }, [], {}),
  ],
  csv: [list, (html) => toCsv([{ noteType: 'T', deck: 'D', tags: [], fields: [{ name: 'A', html }] }])],
};
