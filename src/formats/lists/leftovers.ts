import { quote, quoteAll } from '../../wording';
import { isBlank, isHeading, isRule, type Line, placeOf, textOf } from './markdown-lines';
import type { Cards, Problem } from './types';

const MAX_QUOTED = 3;

/** A notice for all that no reader has taken, so that no line is lost in silence. */
export function leftovers(lines: Line[], cards: Cards): Problem[] {
  const taken = takenLines(cards);
  const headings: Line[] = [];
  const passages: Line[][] = [[]];
  lines.forEach((line) => {
    if (isBlank(line) || isRule(line)) return;
    if (taken.has(line.number)) return void (passages.at(-1)?.length && passages.push([]));
    (isHeading(line) ? headings : passages.at(-1))?.push(line);
  });
  const notices = passages
    .filter((passage) => passage.length > 0)
    .map((passage) => ({
      ...placeOf(passage),
      reason: `Left out, as part of no card: ${quote(textOf(passage))}.`,
    }));
  return [...leftOutAs('headings', headings), ...notices];
}

export function takenLines({ entries, problems, settings }: Cards): Set<number> {
  const taken = new Set(settings);
  for (const place of [...entries, ...problems]) place.lines?.forEach((line) => taken.add(line));
  return taken;
}

/** One notice for lines of one sort, wherever they stand. */
export function leftOutAs(sort: string, lines: Line[]): Problem[] {
  const texts = lines.filter((line) => !isBlank(line)).map(({ text }) => text.trim());
  const quoted = quoteAll(texts.slice(0, MAX_QUOTED)) + (texts.length > MAX_QUOTED ? ', …' : '');
  return texts.length > 0 ? [{ ...placeOf(lines), reason: `Left out as ${sort}: ${quoted}.` }] : [];
}
