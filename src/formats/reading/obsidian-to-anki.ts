/** The notes and settings of the Obsidian_to_Anki plugin, with its default keywords. */

import { escapeRegExp } from 'es-toolkit';
import { mapGently } from '../../breathe';
import { GAP_OPENING } from '../../content/cloze';
import { quote } from '../../wording';
import { BULLET, isBlank, type Line, placeOf, textOf } from './markdown-lines';
import { changeProse, proseOf } from './prose';
import type { Cards, Entry } from './types';
import { fromWiki } from './wiki-syntax';

const INLINE_NOTE = /\bSTARTI\s*\[([^\]]+)\](.*?)\bENDI\b/g;
const SETTING = /^(TARGET DECK|FILE TAGS)(?::(.*)|\s*)$/;
const CLOSING_TAGS = /(?:^|\n)Tags: ?(.*)$/;
const INLINE_TAGS = /\sTags: (.*)$/;
const SHORT_GAP = /(?<!\{)\{(?:c?(\d+)[:|])?(?!\{)([^{}]+)\}(?!\})|==(?=[^\s=])(.{1,1000}?)(?<=\S)==/g;

interface FileSettings {
  /** The other lines. */
  lines: Line[];
  deck?: string;
  tags: string[];
  /** The numbers of the lines that were read. */
  settings: number[];
}

const is = (word: string, line: Line): boolean => !line.isVerbatim && line.text.trimEnd() === word;
const inlineNotesIn = ({ text, isVerbatim }: Line): RegExpExecArray[] =>
  !isVerbatim && text.includes('ENDI') && proseOf(text).includes('STARTI')
    ? [...text.matchAll(INLINE_NOTE)]
    : [];
const tagsIn = (text = ''): string[] =>
  text
    .split(/\s+/)
    .map((tag) => tag.replace(/^#|,$/g, ''))
    .filter(Boolean);

export function hasNoteBlocks(lines: Line[]): boolean {
  const start = lines.findIndex((line) => is('START', line));
  const isBlock = start !== -1 && lines.findLastIndex((line) => is('END', line)) > start + 2;
  return isBlock || lines.some((line) => inlineNotesIn(line).length > 0);
}

/** `TARGET DECK` and `FILE TAGS`, with their value after a colon or on the next line. They suit every style. */
export async function readFileSettings(given: Line[]): Promise<FileSettings> {
  const found: FileSettings = { lines: [], tags: [], settings: [] };
  await mapGently(given.entries(), ([at, line]) => {
    const [, key, inline] = (!line.isVerbatim && SETTING.exec(line.text)) || [];
    const source = inline?.trim() ? line : given[at + 1];
    const value = (source === line ? inline : source?.text)?.trim();
    // As in the plugin, a file has one deck.
    const isRead = key && source && value && !(key === 'TARGET DECK' && found.deck);
    if (isRead) {
      if (key === 'TARGET DECK') found.deck = value;
      else found.tags.push(...tagsIn(value));
      found.settings.push(line.number, source.number);
    }
    found.lines.push(found.settings.slice(-2).includes(line.number) ? { ...line, text: '' } : line);
  });
  return found;
}

/** Notes between `START` and `END`, or on one line between `STARTI` and `ENDI`. */
export async function readNoteBlocks(lines: Line[]): Promise<Cards> {
  const cards: Cards = { entries: [], problems: [], settings: [], notices: [] };
  let open: Line[] | undefined;
  const failOpen = (): void => {
    if (open)
      cards.problems.push({ ...placeOf(open), reason: 'This START has no END. Add one below the note.' });
  };
  await mapGently(lines, (line) => {
    if (is('START', line)) {
      failOpen();
      open = [line];
    } else if (open) {
      open.push(line);
      if (!is('END', line)) return;
      addBlock(cards, open);
      open = undefined;
    } else {
      addInlineNotes(cards, line);
    }
  });
  failOpen();
  return cards;
}

function addInlineNotes(cards: Cards, line: Line): void {
  const notes = inlineNotesIn(line);
  if (notes.length === 0) return;
  const place = placeOf([line]);
  for (const [, noteType = '', text = ''] of notes) {
    const tags = tagsIn(INLINE_TAGS.exec(text)?.[1]);
    const fields = [text.replace(INLINE_TAGS, '').trim()];
    cards.entries.push({ ...place, noteType: noteType.trim(), labelled: 'inline', fields, tags });
  }
  const around = line.text.replace(INLINE_NOTE, '').replace(BULLET, '').trim();
  if (around) cards.notices?.push({ ...place, reason: `Left out, as part of no card: ${quote(around)}.` });
}

function addBlock(cards: Cards, lines: Line[]): void {
  const place = placeOf(lines);
  const inner = lines.slice(1, -1);
  const typeAt = inner.findIndex((line) => !isBlank(line));
  const body = inner.slice(typeAt + 1);
  if (inner.some((line) => is('DELETE', line))) {
    cards.problems.push({ ...place, reason: 'The note is marked DELETE, so it was not imported.' });
  } else if (body.every(isBlank)) {
    cards.problems.push({ ...place, reason: 'Below START come the note type, and then the fields.' });
  } else {
    const noteType = inner[typeAt]?.text.trim();
    cards.entries.push(
      withClosingTags({ ...place, noteType, labelled: 'by line', fields: [textOf(body)], tags: [] }),
    );
  }
}

/** In every style of the plugin, a last line `Tags: a b` gives the note's tags. */
export function withClosingTags(entry: Entry): Entry {
  const last = entry.fields.at(-1) ?? '';
  const tags = CLOSING_TAGS.exec(last)?.[1];
  if (tags === undefined) return entry;
  const fields = entry.fields.with(-1, last.replace(CLOSING_TAGS, '').trim());
  return { ...entry, fields, tags: [...entry.tags, ...tagsIn(tags)] };
}

/**
 * Divides a note's text at each `Field:`. What comes before the first goes into the first field.
 * @param labels the place of the field that each name stands for
 */
export function divideByLabels(entry: Entry, labels: Map<string, number>, isCloze: boolean): string[] {
  const [text = ''] = entry.fields;
  const before = entry.labelled === 'inline' ? /(?<=^|\s)/ : /^/;
  const names = [...labels.keys()].sort((a, b) => b.length - a.length);
  const label = new RegExp(`${before.source}(${names.map(escapeRegExp).join('|')}):`, 'gm');

  const parts = [...labels.values()].map((): string[] => []);
  let [field, from] = [0, 0];
  for (const { 0: written, 1: name = '', index } of proseOf(text).matchAll(label)) {
    parts[field]?.push(text.slice(from, index).trim());
    [field, from] = [labels.get(name) ?? 0, index + written.length];
  }
  parts[field]?.push(text.slice(from).trim());
  return parts
    .map((pieces) => pieces.filter(Boolean).join('\n'))
    .map((joined, at) => fromWiki(isCloze && at === 0 ? withShortGaps(joined) : joined));
}

/** `{gap}`, `{2:gap}` and `==gap==`. They are an option of the plugin, so Anki's own gaps rule them out. */
function withShortGaps(text: string): string {
  if (GAP_OPENING.test(text)) return text;
  let count = 0;
  const gap = (_: string, number?: string, curly?: string, marked?: string): string =>
    `{{c${number ?? ++count}::${curly ?? marked}}}`;
  return changeProse(text, (prose) => prose.replace(SHORT_GAP, gap));
}
