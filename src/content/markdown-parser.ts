import MarkdownIt, { type StateInline } from 'markdown-it';
import { MARK, type VerbatimPieces } from './markdown-verbatim';

/** What the rendering rules need to know about the field in hand. */
export interface FieldContext {
  pieces: VerbatimPieces;
}

// Cards are centred by default, which would scramble the indentation of code and lists.
const ALIGNED = 'style="text-align:start"';
const TABLE_STYLE = 'border-collapse:collapse;margin:auto';

// CommonMark wants a space beside `**` when punctuation is on its other side. Gaps, formulas and
// scripts written without spaces often have none.
const BINDS_TIGHTLY = new RegExp(
  `[{}${MARK}\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\u3001-\\u303f\\uff01-\\uff65]`,
  'u',
);

/** markdown-it, set up to write the HTML of an Anki field. */
export const parser = new MarkdownIt({ breaks: true });

// Indented code turns indented prose into code, and a reference definition makes its line vanish.
parser.disable(['code', 'reference']);
parser.normalizeLink = (url) => url;

parser.inline.State = class extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean): ReturnType<StateInline['scanDelims']> {
    const run = super.scanDelims(start, canSplitWord);
    const before = this.src[start - 1] ?? ' ';
    const after = this.src[start + run.length] ?? ' ';
    // As in 2*3*4, which would read 234.
    if (run.length === 1 && /^[\d)][\d(]$/.test(before + after))
      return { length: 1, can_open: false, can_close: false };
    if (!canSplitWord || /\s/.test(before + after) || !BINDS_TIGHTLY.test(before + after)) return run;
    const isStrong = run.length > 1;
    return {
      length: run.length,
      can_open: run.can_open || isStrong || after === '{',
      can_close: run.can_close || isStrong || before === '}',
    };
  }
};

const { rules } = parser.renderer;

// Anki's editor writes breaks, not paragraphs; and a gap can span breaks without cutting an element in two.
rules.paragraph_open = (tokens, index) => (tokens[index - 1]?.type === 'paragraph_close' ? '<br><br>' : '');
rules.paragraph_close = () => '';
rules.softbreak = rules.hardbreak = () => '<br>';
rules.bullet_list_open = () => `<ul ${ALIGNED}>`;
rules.ordered_list_open = (tokens, index) => {
  const start = tokens[index]?.attrGet('start');
  return start ? `<ol start="${start}" ${ALIGNED}>` : `<ol ${ALIGNED}>`;
};
rules.table_open = () => `<table border="1" cellpadding="4" style="${TABLE_STYLE}">`;

rules.fence = (tokens, index, _options, { pieces }: FieldContext) => {
  const { content = '', info = '' } = tokens[index] ?? {};
  const language = /^[\w+#-]+/.exec(info.trim())?.[0];
  const opening = language ? `<code class="language-${language}">` : '<code>';
  return pieces.code(content.replace(/\n$/, ''), `<pre ${ALIGNED}>${opening}`, '</code></pre>');
};

rules.image = (tokens, index, _options, { pieces }: FieldContext) => {
  const token = tokens[index];
  const attributes = { src: token?.attrGet('src'), alt: token?.content, title: token?.attrGet('title') };
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value ? [`${name}="${parser.utils.escapeHtml(pieces.asTyped(value))}"`] : [],
  );
  return `<img ${written.join(' ')}>`;
};
