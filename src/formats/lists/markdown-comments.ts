import type { Line } from './markdown-lines';

/** The comment in which an export records a note's type, deck and tags. */
export const NOTE_COMMENT = /^<!-- note (\{.*\}) -->\s*$/;

// What Obsidian's plugins write into a file for themselves: a card's schedule, and its note's id in Anki.
const SCHEDULE = /(?:^> *)?<!--SR:[^<>]*-->| {0,9}\^sr-data-id-\S*|^> ?\[!sr\|card-metadata\].*/g;
const NOTE_ID = /<!--ID: ?\d+-->|(?:^| )ID: \d{13}(?= ENDI|\s*$)/g;
const SPLIT = /^<!-- md2apkg split -->\s*$/;

export interface Uncommented {
  lines: Line[];
  /** The writer's own comments. */
  comments: Line[];
  /** The numbers of the lines that had a schedule. */
  schedules: number[];
}

/** Takes out the plugins' records, and the comments that start a line. One that is never closed is text. */
export function withoutComments(given: Line[]): Uncommented {
  const found: Uncommented = { lines: [], comments: [], schedules: [] };
  const lines = given.map((line) => {
    const isCode = line.isVerbatim && !/^\s*(```|~~~)/.test(line.text);
    // The plugin takes no heed of code blocks.
    if (isCode) return /^<!--ID: \d{13}-->$/.test(line.text) ? { ...line, text: '' } : line;
    const unscheduled = line.text.replace(SCHEDULE, '');
    const text = unscheduled.replace(NOTE_ID, '').replace(SPLIT, '%');
    if (unscheduled !== line.text) found.schedules.push(line.number);
    const endsNote = text !== unscheduled && text !== '%';
    return text === line.text ? line : { ...line, text: text.trimEnd(), endsNote };
  });

  // The end of an export's comment is not that of one above it.
  const canClose = ({ text }: Line): boolean => text.includes('-->') && !NOTE_COMMENT.test(text);
  const lastEnd = lines.findLast(canClose)?.number ?? 0;
  let isInside = false;
  lines.forEach((line) => {
    const opens = !line.isVerbatim && line.text.startsWith('<!--') && !NOTE_COMMENT.test(line.text);
    isInside ||= opens && line.number <= lastEnd;
    if (!isInside) return found.lines.push(line);
    const end = line.text.indexOf('-->');
    isInside = end === -1;
    const rest = isInside ? '' : line.text.slice(end + '-->'.length).trim();
    found.comments.push(line);
    return rest && found.lines.push({ ...line, text: rest });
  });
  return found;
}
