import { TEX_SOURCE } from './latex';
import { escapeGapMarks, protectGaps } from './markdown-gaps';

/** Stands on both sides of the number of a piece that was set aside. Markdown takes it for punctuation. */
export const MARK = '\uFFFC';
const PLACEHOLDER = new RegExp(`${MARK}(\\d+)${MARK}`, 'g');

const BLOCK_TAGS =
  'blockquote|dd|details|div|dl|dt|h[1-6]|hr|li|ol|p|summary|table|tbody|td|tfoot|th|thead|tr|ul';
const INLINE_TAGS =
  'a|abbr|audio|b|bdi|bdo|big|br|cite|del|em|font|i|img|ins|kbd|mark|q|rb|rp|rt|ruby|s|small|source|span|' +
  'strong|sub|sup|u|video|wbr';
const ATTRIBUTES = String.raw`(?:\s+(?:[\w-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)|controls|open))*\s*/?`;

/** The longest formula, code span or comment. The bound keeps a stray opening from costing a full scan. */
const UP_TO = '{1,10000}?';

// The first to match wins. Tags are named, so that `List<String>` and `a<b and c>d` stay text.
const VERBATIM = new RegExp(
  [
    String.raw`(?<!\x60)(?<ticks>\x60+)(?!\x60)(?<code>(?:(?!\n\n)[^])${UP_TO})(?<!\x60)\k<ticks>(?!\x60)`,
    `(?<latex>${TEX_SOURCE.source})`,
    String.raw`\$\$(?<display>[^\x60]${UP_TO})\$\$`,
    String.raw`\\\[(?<bracketed>[^\x60]${UP_TO})\\\]`,
    String.raw`\\\((?<parenthesised>[^\x60]${UP_TO})\\\)`,
    String.raw`(?<!\d)\$(?!\s)(?<inline>(?:\\.|[^$\\\n\x60])${UP_TO})(?<!\s)\$(?!\d)`,
    String.raw`\\(?<escaped>[{}:])`,
    String.raw`(?<skipped>\\.|\]\([^()\n\x60]${UP_TO}\)|<https?:[^\s<>]+>)`,
    String.raw`(?<element><(?<name>pre|code|svg)${ATTRIBUTES}>[^]${UP_TO}</\k<name>>)`,
    String.raw`</?(?:${BLOCK_TAGS})${ATTRIBUTES}>(?:\s+(?=<))?`,
    String.raw`</?(?:${INLINE_TAGS})${ATTRIBUTES}>`,
    String.raw`<!--[^]${UP_TO}-->|\[sound:[^\]\n]${UP_TO}\]|&#[xX]?[\da-fA-F]+;|${MARK}`,
  ].join('|'),
  'g',
);

interface Piece {
  source: string;
  render: (inGap: boolean) => string;
}

/** Code, math and HTML, set aside while Markdown is read so that no rule of Markdown can touch them. */
export class VerbatimPieces {
  private readonly pieces: Piece[] = [];

  constructor(private readonly escapeHtml: (text: string) => string) {}

  /** Replaces each piece of `text`, which must hold no fenced code, with a placeholder. */
  setAside(text: string): string {
    const pattern = new RegExp(VERBATIM);
    let result = '';
    let position = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const inline = match.groups?.inline;
      if (inline !== undefined && !isFormula(inline, text.charAt(pattern.lastIndex))) {
        pattern.lastIndex = match.index + 1;
        continue;
      }
      result += text.slice(position, match.index) + this.replace(match);
      position = pattern.lastIndex;
    }
    return result + text.slice(position);
  }

  /** Sets code aside and gives its placeholder. */
  code(text: string, before: string, after: string): string {
    // Anki would play, typeset or ask for these even inside code.
    const html = this.escapeHtml(text).replace(/\[(?=sound:|anki:|latex\]|\$\$?\]|\[type:)/g, '&#91;');
    return this.add(text, (inGap) => before + protectGaps(html, 'code', inGap) + after);
  }

  /** Puts the pieces back into the HTML that Markdown made of the rest. */
  restore(html: string): string {
    return protectGaps(html, 'prose', false, (token, inGap) =>
      token.replace(PLACEHOLDER, (_, index: string) => this.pieces[Number(index)]?.render(inGap) ?? ''),
    );
  }

  /** Puts the pieces back as they were typed, for an attribute or a message. */
  asTyped(text: string): string {
    return text.replace(PLACEHOLDER, (_, index: string) => this.pieces[Number(index)]?.source ?? '');
  }

  private replace(match: RegExpExecArray): string {
    const [source] = match;
    const { code, latex, display, bracketed, parenthesised, inline, escaped, skipped, element } =
      match.groups ?? {};
    const block = display ?? bracketed;
    const formula = inline ?? parenthesised;

    if (skipped !== undefined) return source;
    if (code !== undefined) return this.code(codeSpanText(code, match), '<code>', '</code>');
    if (latex !== undefined) return this.latex(source);
    if (block !== undefined) return this.math(source, `\\[${block.trim()}\\]`);
    if (formula !== undefined) return this.math(source, `\\(${formula}\\)`);
    if (escaped !== undefined) return this.add(escaped, () => `&#${escaped.charCodeAt(0)};`);
    if (element !== undefined) return this.add(source, (inGap) => protectGaps(source, 'code', inGap));
    return this.add(source, (inGap) => (inGap ? escapeGapMarks(source) : source));
  }

  /** Anki reads a field's entities for LaTeX only if no bare `&` stands among them. So it is all or none. */
  private latex(source: string): string {
    const html = /[<>]|&#?\w+;/.test(source) ? this.escapeHtml(source) : source;
    return this.add(source, (inGap) => protectGaps(html, 'math', inGap));
  }

  private math(source: string, tex: string): string {
    return this.add(source, (inGap) => protectGaps(this.escapeHtml(tex), 'math', inGap));
  }

  private add(source: string, render: Piece['render']): string {
    return `${MARK}${this.pieces.push({ source, render }) - 1}${MARK}`;
  }
}

/** Tells `$x$` from the text between two prices or two shell variables. */
function isFormula(text: string, nextCharacter: string): boolean {
  const startsWithPrice = /^\d[\d.,]*\s+\(?\p{L}{2,}\s/u.test(text);
  const endsBeforeVariable = /[/:,;=(_."'-]$/.test(text) && /[A-Za-z{]/.test(nextCharacter);
  // As in `$5 for (**$x$**)`, where the second sign opens a formula.
  const endsBeforeFormula = /\s[*_~("'[]+$/.test(text);
  return !startsWithPrice && !endsBeforeVariable && !endsBeforeFormula && hasBalancedBraces(text);
}

function hasBalancedBraces(tex: string): boolean {
  let depth = 0;
  for (const [token] of tex.matchAll(/\\.|[{}]/g)) {
    if (token === '{') depth++;
    if (token === '}' && --depth < 0) return false;
  }
  return depth === 0;
}

/** CommonMark's rules for the inside of a code span, and the escaped pipe of a table row. */
function codeSpanText(code: string, { input, index }: RegExpExecArray): string {
  const text = code.replaceAll('\n', ' ').replace(/^ (.*\S.*) $/, '$1');
  if (!text.includes('\\|')) return text;
  const inTableRow = input[input.lastIndexOf('\n', index) + 1] === '|';
  return inTableRow ? text.replaceAll('\\|', '|') : text;
}
