import { DomUtils, parseDocument } from 'htmlparser2';

// Replacing words in a field's HTML, without touching the markup around them.

/** Stands in the searched text for a piece of markup. */
const OBJECT = '\uFFFC';

const MARKUP = [
  /<!--.*?-->|<(?<raw>style|script)\b.*?<\/\k<raw>\s*>|<\/?[a-z](?:"[^"]*"|'[^']*'|[^>"'])*>|<\/?[a-z][^>]*>/,
  /\[sound:.*?\]|\[\/?anki:[^\]]*\]/,
  /\[latex\].*?\[\/latex\]|\[\$\$?\].*?\[\/\$\$?\]|\\\(.*?\\\)|\\\[.*?\\\]/,
  /\{\{c\d+::image-occlusion:.*?\}\}|\{\{c[\d,]+::|\}\}|::(?=[^{}]*\}\})/,
  /(?<entity>&#?\w+;|\u00a0)/,
];
const PIECE = new RegExp(MARKUP.map(({ source }) => source).join('|'), 'gis');

const NAMES_MARKUP = /(?<!\(\?|\\k)<[/a-z[.(].*>|<img\b|\bsrc=|\[sound:|\[anki:|\{\\?\{c|&#?\w+;/is;
const FORMATTING =
  /<\/?(a|b|br|code|div|em|font|i|img|mark|p|s|span|strong|sub|sup|u)(\s[^<>]*|\/)?>|&#?\w+;/i;
const REFERENCE = /\$(?:(\d+)|\{(\w+)\}|<(\w+)>|(&)|\$)/g;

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

const asHtml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Whether `find` itself spells out markup or TeX, and so is meant for the HTML as it is stored. */
export const isAboutMarkup = ({ find, regex }: Replacement): boolean =>
  NAMES_MARKUP.test(find) || (regex ? /\\\\/ : /\\[a-z([]/i).test(find);

/** Throws `SyntaxError` for a bad pattern. The function that it gives may run for any length of time. */
export function replacer(request: Replacement): (html: string) => Replaced {
  const { find, replace, regex, matchCase } = request;
  const source = regex ? find : find.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(source.normalize(), matchCase ? 'gu' : 'giu');
  const isRaw = isAboutMarkup(request);
  const written = isRaw || FORMATTING.test(replace) ? (text: string): string => text : asHtml;

  const insertion = (match: RegExpExecArray): string => {
    if (!regex) return written(replace);
    let [result, end] = ['', 0];
    for (const { 0: whole, 1: number, 2: braced, 3: named, 4: all, index } of replace.matchAll(REFERENCE)) {
      const group = all ? '0' : (number ?? braced ?? named);
      const text = group === undefined ? '$' : (match[Number(group)] ?? match.groups?.[group] ?? '');
      result += written(replace.slice(end, index)) + (isRaw ? text : asHtml(text));
      end = index + whole.length;
    }
    return result + written(replace.slice(end));
  };

  return (html) => {
    const { text, offsetOf } = isRaw ? { text: html, offsetOf: (at: number) => at } : readable(html);
    let [result, end, skipped] = ['', 0, 0];
    for (const match of text.matchAll(pattern)) {
      if (!isRaw && match[0].includes(OBJECT)) {
        skipped++;
        continue;
      }
      result += html.slice(end, offsetOf(match.index)) + insertion(match);
      end = offsetOf(match.index + match[0].length);
    }
    return { html: result + html.slice(end), skipped };
  };
}

/** The text as a person reads it, and for each place in it, asked in rising order, the place in the HTML. */
function readable(html: string): { text: string; offsetOf: (at: number) => number } {
  const shifts: [from: number, by: number][] = [];
  let [text, end] = ['', 0];
  for (const piece of html.matchAll(PIECE)) {
    const entity = piece.groups?.entity;
    text += html.slice(end, piece.index) + (entity ? decoded(entity) : OBJECT);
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
  /^(&nbsp;|\u00a0)$/.test(entity) ? ' ' : DomUtils.textContent(parseDocument(entity));
