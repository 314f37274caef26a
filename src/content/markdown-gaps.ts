/**
 * Anki ends a cloze gap at the first `}}` and starts its hint at the first `::`, whatever they belong to.
 * This finds the ones that the author meant, and parts all others with something invisible.
 */

import { GAP_OPENING } from './cloze';

export type TextKind = 'prose' | 'code' | 'math';

// An entity would do too, but Anki's editor turns entities back into characters when it saves.
export const SEPARATORS: Record<TextKind, string> = { prose: '<wbr>', code: '<wbr>', math: ' ' };

const TOKEN = new RegExp(`(${GAP_OPENING.source}|[{}:]|<[^<>]*>|\uFFFC\\d+\uFFFC)`);
const MATH_TOKEN = new RegExp(`(${GAP_OPENING.source}|[{}:]|\\\\[\\\\{}])`);
const OPENING_TAG = /^<(?!\/|br|hr|img)/;

interface OpenGap {
  braces: number;
  tags: number;
  hasHint: boolean;
}

interface Part {
  text: string;
  /** Whether this is content inside a gap, as opposed to a gap's own marks or the text around it. */
  inGap: boolean;
}

/**
 * @param enclosed whether all of `html` lies inside a gap that was opened elsewhere
 * @param expand gives the final form of each token, told whether it lies in a gap
 */
export function protectGaps(
  html: string,
  kind: TextKind,
  enclosed: boolean,
  expand: (token: string, inGap: boolean) => string = (token) => token,
): string {
  const tokens = html.split(kind === 'math' ? MATH_TOKEN : TOKEN).filter((token) => token !== '');
  const balanced = findGaps(tokens, kind, true);
  // A lone brace, as in `{{c1::{}}`, would otherwise leave its gap open for ever.
  const { parts } = balanced.allClosed ? balanced : findGaps(tokens, kind, false);

  return parts
    .map(({ text, inGap }, index) => {
      const isContent = inGap || (enclosed && /^(\\?\}|:)$/.test(text));
      if (!isContent) return expand(text, false);
      if (text.startsWith('<')) return escapeGapMarks(text);
      const pair = text.slice(-1) + parts[index + 1]?.text.charAt(0);
      return expand(text, true) + (pair === '}}' || pair === '::' ? SEPARATORS[kind] : '');
    })
    .join('');
}

/** For the inside of a tag, where nothing invisible can be put. */
export function escapeGapMarks(tag: string): string {
  return tag.replaceAll('}}', '&#125;&#125;').replaceAll('::', '&#58;&#58;');
}

function findGaps(
  tokens: string[],
  kind: TextKind,
  countBraces: boolean,
): { parts: Part[]; allClosed: boolean } {
  const parts: Part[] = [];
  const open: OpenGap[] = [];

  for (let index = 0; index < tokens.length; index++) {
    const text = tokens[index] ?? '';
    const gap = open.at(-1);
    const mark = gap?.braces === 0 ? text + tokens[index + 1] : undefined;

    if (text.startsWith('{{')) {
      open.push({ braces: 0, tags: 0, hasHint: false });
      parts.push({ text, inGap: false });
    } else if (gap && mark === '}}') {
      index++;
      // A gap around a list ends after the list, not in its last item.
      for (; gap.tags > 0 && tokens[index + 1]?.startsWith('</'); gap.tags--) {
        parts.push({ text: tokens[++index] ?? '', inGap: true });
      }
      open.pop();
      parts.push({ text: mark, inGap: false });
    } else if (gap && mark === '::' && kind === 'prose' && !gap.hasHint) {
      index++;
      gap.hasHint = true;
      parts.push({ text: mark, inGap: false });
    } else {
      if (gap) countNesting(gap, text, countBraces);
      parts.push({ text, inGap: gap !== undefined });
    }
  }
  return { parts, allClosed: open.length === 0 };
}

function countNesting(gap: OpenGap, token: string, countBraces: boolean): void {
  if (token === '{' && countBraces) gap.braces++;
  else if (token === '}' && gap.braces > 0) gap.braces--;
  else if (token.startsWith('</')) gap.tags--;
  else if (OPENING_TAG.test(token)) gap.tags++;
}
