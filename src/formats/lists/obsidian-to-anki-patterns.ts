/**
 * Obsidian_to_Anki's optional patterns, which may stand among cards of any style. The file does not say which
 * are switched on, so only text that the plugin has marked with a note's id is read.
 */

import { GAP_OPENING } from '../../content/cloze';
import { takenLines } from './leftovers';
import { readHeadings } from './markdown-headings';
import { isBlank, isHeading, isRule, type Line, placeOf, textOf } from './markdown-lines';
import { readPairs, startsPair } from './markdown-pairs';
import { withShortGaps } from './obsidian-to-anki';
import { proseOf } from './prose';
import { readSpacedRepetition } from './spaced-repetition';
import type { Cards } from './types';

const ONE_COLUMN_TABLE = /^\|([^|\n]+)\|\s*\n\|[ :-]+\|\s*\n\|([^|\n]+)\|$/;

/** Adds to `cards` the marked notes that its own reader has passed over. */
export function addMarkedNotes(cards: Cards, lines: Line[]): void {
  const taken = takenLines(cards);
  let passage: Line[] = [];
  for (const line of lines) {
    if (taken.has(line.number)) passage = [];
    else passage.push(line);
    if (!line.endsNote) continue;
    const found = readLastNote(passage.slice(0, passage.findLastIndex((each) => !isBlank(each)) + 1));
    for (const entry of found.entries) cards.entries.push(entry);
    for (const problem of found.problems) cards.problems.push(problem);
    passage = [];
  }
  cards.entries.sort((a, b) => a.line - b.line);
}

function readLastNote(passage: Line[]): Pick<Cards, 'entries' | 'problems'> {
  const question = passage.findLastIndex((_, at) => startsPair(passage, at));
  if (question !== -1) return readPairs(passage.slice(question));

  const paragraph = passage.slice(passage.findLastIndex((line) => isBlank(line) && !line.isVerbatim) + 1);
  const fields = fieldsOf(paragraph);
  if (fields) return { entries: [{ ...placeOf(paragraph), fields, tags: [] }], problems: [] };
  const inline = readSpacedRepetition(paragraph);
  if (inline.entries.length > 0) return inline;
  return readHeadings(passage.slice(Math.max(0, passage.findLastIndex(isHeading))));
}

/** The sides above and below a rule, the two cells of a table, or a text with gaps. */
function fieldsOf(paragraph: Line[]): string[] | undefined {
  const rule = paragraph.findIndex(isRule);
  if (rule > 0 && rule < paragraph.length - 1)
    return [textOf(paragraph.slice(0, rule)), textOf(paragraph.slice(rule + 1))];
  const text = textOf(paragraph);
  const cells = ONE_COLUMN_TABLE.exec(text)?.slice(1);
  if (cells) return cells.map((cell) => cell.trim());
  const isPair = /::|#(flash)?card/.test(proseOf(text).replace(/\{\{c\d+::.*?\}\}|==c\d+::/g, ''));
  const withGaps = withShortGaps(text);
  return !isPair && GAP_OPENING.test(proseOf(withGaps)) ? [withGaps] : undefined;
}
