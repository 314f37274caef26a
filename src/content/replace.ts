import { DomUtils, parseDocument } from 'htmlparser2';
import { InputError } from '../errors';
import { GAP_OPENING } from './cloze';
import { joinPieces, MATH, type Piece } from './inserted-text';
import { ELEMENTS } from './stray-tags';

// Replacing words in a field's HTML, without touching the markup around them.

/** Stands in the searched text for a piece of markup. */
const OBJECT = '\uFFFC';

const MARKUP = [
  /(?<unseen><wbr>)/,
  /<!--.*?-->|<(?<raw>style|script)\b.*?<\/\k<raw>\s*>|<\/?[a-z](?:"[^"]*"|'[^']*'|[^>"'])*>|<\/?[a-z][^>]*>/,
  /\[sound:.*?\]|\[\/?anki:[^\]]*\]/,
  MATH,
  /\{\{c\d+::image-occlusion:.*?\}\}|\{\{c[\d,]+::|\}\}|::(?=[^{}]*\}\})/,
  /(?<entity>&#?\w+;|\u00a0)/,
];
const PIECE = new RegExp(MARKUP.map(({ source }) => source).join('|'), 'gis');

const FORMATTING = new RegExp(`</?(${ELEMENTS.formatting})(\\s[^<>]*|/)?>|&#?\\w+;`);
const NAMES_MARKUP = new RegExp(
  `</|<(${ELEMENTS.formatting}|${ELEMENTS.other})\\b(?!\\.h>| \\w+ ).*>|(?<![\\w\\\\]|\\(\\?)<[[.(].*>|` +
    /<img\b|\bsrc=|\[sound:|\[anki:|\{\\?\{c|&#?\w+;/.source,
  's',
);
/** Such as `List<int>` or `C:\users`, which may be stored just so, or be what a person reads. */
const MAY_BE_MARKUP = { text: /<[a-z].*>|\\[a-z([]/is, regex: /(?<!\(\?P?|\\)<[a-z[.(].*>|\\\\/is };
const GAP_MARK = /\{\{c|::|\}\}/;
const REFERENCE = /\$(?:(\d+)|\{(\w+)\}|<(\w+)>|(\w+)|(&)|\$)/g;

export interface Replacement {
  find: string;
  replace: string;
  regex?: boolean;
  matchCase?: boolean;
}

export interface Replaced {
  html: string;
  /** Matches that were left, because they reach across markup. */
  skipped: number;
}

export interface ReplaceJob {
  request: Replacement;
  texts: string[];
}

export interface Match {
  index: number;
  /** The first is the whole match. */
  groups: string[];
}

export interface Matcher {
  /** Of each group, where it has one. */
  names: (string | null)[];
  matchesIn(text: string): Match[];
}

/** A stretch of the replacement, or the number of the group that goes there. */
type Part = string | number;

const asHtml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Whether `find` may spell out markup or TeX, and so is tried on the HTML as it is stored. */
export const isAboutMarkup = ({ find, regex }: Replacement): boolean =>
  NAMES_MARKUP.test(find) || MAY_BE_MARKUP[regex ? 'regex' : 'text'].test(find);

export function replaceLiterally({ request, texts }: ReplaceJob): Replaced[] {
  const source = request.find.normalize().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(source, request.matchCase ? 'gu' : 'giu');
  const matchesIn = (text: string): Match[] =>
    Array.from(text.matchAll(pattern), ({ 0: whole, index }) => ({ index, groups: [whole] }));
  return replaceIn(texts, request, { names: [null], matchesIn });
}

export function replaceIn(texts: string[], request: Replacement, matcher: Matcher): Replaced[] {
  const parts = request.regex ? partsOf(request.replace, matcher.names) : [request.replace];
  const [triesStored, triesRead] = [isAboutMarkup(request), !NAMES_MARKUP.test(request.find)];
  const written = FORMATTING.test(request.replace) ? (text: string): string => text : asHtml;
  const writesGap = request.replace.includes('{{c');

  const inStored = (html: string, matches: Match[]): Replaced => {
    const edits = matches.map(({ index, groups }) => {
      const whole = groups[0] ?? '';
      // Marks that were matched are the caller's to rewrite, unless they only now come into a gap.
      const isText = writesGap ? !whole.includes('{{c') && !isInGap(html, index) : !GAP_MARK.test(whole);
      const pieces = parts.map((part) =>
        typeof part === 'number'
          ? { html: groups[part] ?? '', isText }
          : { html: part, isText: isText && !writesGap },
      );
      return { from: index, to: index + whole.length, pieces };
    });
    return { html: edited(html, edits), skipped: 0 };
  };

  const inRead = (html: string): Replaced => {
    const { text, offsetOf } = readable(html);
    const matches = matcher.matchesIn(text);
    const edits = matches
      .filter(({ groups }) => !groups[0]?.includes(OBJECT))
      .map(({ index, groups }) => {
        const pieces = parts.map((part) =>
          typeof part === 'number'
            ? { html: asHtml(groups[part] ?? ''), isText: true }
            : { html: written(part), isText: !writesGap },
        );
        return { from: offsetOf(index), to: offsetOf(index + (groups[0]?.length ?? 0)), pieces };
      });
    return { html: edited(html, edits), skipped: matches.length - edits.length };
  };

  return texts.map((html) => {
    const matches = triesStored ? matcher.matchesIn(html) : [];
    return matches.length > 0 || !triesRead ? inStored(html, matches) : inRead(html);
  });
}

/** Anki puts nothing in the place of a group that the pattern lacks, and so erases a price such as `$20`. */
function partsOf(replace: string, names: Matcher['names']): Part[] {
  const parts: Part[] = [];
  let end = 0;
  for (const { 0: whole, 1: number, 2: braced, 3: angled, 4: bare, 5: all, index } of replace.matchAll(
    REFERENCE,
  )) {
    const name = all ? '0' : (number ?? braced ?? angled ?? bare);
    const group = /^\d+$/.test(name ?? '') ? Number(name) : names.indexOf(name ?? '');
    const exists = group >= 0 && group < names.length;
    if (name && !exists && !bare && names.length > 1)
      throw new InputError(`replace has ${whole}, but find has no such group. For a dollar sign, write $$.`);
    parts.push(replace.slice(end, index), exists ? group : name ? whole : '$');
    end = index + whole.length;
  }
  return [...parts, replace.slice(end)];
}

function edited(html: string, edits: { from: number; to: number; pieces: Piece[] }[]): string {
  if (edits.length === 0) return html;
  const pieces = edits.flatMap((edit, i) => [
    { html: html.slice(edits[i - 1]?.to ?? 0, edit.from) },
    ...edit.pieces,
  ]);
  return joinPieces([...pieces, { html: html.slice(edits.at(-1)?.to) }]);
}

function isInGap(html: string, index: number): boolean {
  const before = html.slice(0, index);
  return before.split(GAP_OPENING).length > before.split('}}').length;
}

/** The text as a person reads it, and for each place in it, asked in rising order, the place in the HTML. */
function readable(html: string): { text: string; offsetOf: (at: number) => number } {
  const shifts: [from: number, by: number][] = [];
  let [text, end] = ['', 0];
  for (const piece of html.matchAll(PIECE)) {
    const { entity, unseen } = piece.groups ?? {};
    text += html.slice(end, piece.index) + (entity ? decoded(entity) : unseen ? '' : OBJECT);
    end = piece.index + piece[0].length;
    shifts.push([text.length, end - text.length]);
  }
  let passed = 0;
  const offsetOf = (at: number): number => {
    while ((shifts[passed]?.[0] ?? Infinity) <= at) passed++;
    return at + (shifts[passed - 1]?.[1] ?? 0);
  };
  return { text: text + html.slice(end), offsetOf };
}

const decoded = (entity: string): string =>
  /^(&nbsp;|\u00a0)$/.test(entity)
    ? ' '
    : DomUtils.textContent(parseDocument(entity)).replace(/\p{Cc}/u, OBJECT);
