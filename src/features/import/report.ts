import { z } from 'zod';
import type { Problem, Reading } from '../../formats/reading/types';
import type { Change } from '../../journal';
import { type Pace, prose, sentences, type Source } from '../../toolkit';
import type { ListRequest } from './read-drafts';

const MAX_LISTED = 30;
const MAX_OF_ONE_REASON = 5;
const MAX_RANGES = 100;
const WHY_SKIPPED: Record<Source, string> = {
  anki: 'Skipped notes are already in the collection, in some deck, or repeat an earlier line.',
  store: 'Skipped cards are already in the store, or repeat an earlier line.',
};

const problems = z.array(z.object({ line: z.number(), reason: z.string() }));

export const reportShape = {
  created: z.number(),
  skipped: z.number(),
  failed: z.number(),
  remaining: z.number().optional(),
  problems,
  notices: problems.optional(),
  skippedLines: z.string().optional(),
  failedLines: z.string().optional(),
  decks: z.array(z.string()),
  noteTypes: z.array(z.string()),
  /** The first few cards, in a dry run on the store. */
  examples: z.array(z.object({ front: z.string(), back: z.string() })).optional(),
  notCarried: z.array(z.object({ what: z.string(), cards: z.number() })).optional(),
  advice: prose,
  read: z.object({
    format: z.string(),
    encoding: z.string().optional(),
    separator: z.string().optional(),
    sheet: z.string().optional(),
    headerLine: z.number().optional(),
    columns: z.array(z.string()).optional(),
  }),
  message: prose,
};

export type ImportReport = z.output<z.ZodObject<typeof reportShape>>;

export interface ImportRequest extends ListRequest {
  deckName?: string;
  tags?: string[];
  source: Source;
  /** The server itself put the file at `path`, so the limits on what callers may name do not apply. */
  isUpload?: boolean;
}

/** One import under way. */
export interface ImportJob extends ImportRequest {
  tags: string[];
  pace: Pace;
  /** Absent in a dry run. */
  change?: Change;
}

/** What became of every row. */
export interface ImportOutcome {
  read: Reading;
  created: number;
  skipped: number;
  /** Where the rows that were skipped are, when that is known. */
  skippedLines: number[];
  problems: Problem[];
  notices: Problem[];
  /** Rows that were not reached. */
  remaining: number;
  decks: string[];
  noteTypes: string[];
  ofStore?: Pick<ImportReport, 'examples' | 'notCarried' | 'advice'>;
  messages: (string | undefined)[];
}

/** The outcome at a size that a reader can use, however large the file. */
export function summarise(outcome: ImportOutcome, dryRun: boolean, source: Source): ImportReport {
  const { created, skipped, remaining, read, messages } = outcome;
  const problems = shortlist(outcome.problems);
  const notices = shortlist(outcome.notices);
  const unlisted = outcome.notices.length - notices.length;
  const isCut = problems.length < outcome.problems.length;
  const remarks = [
    dryRun && 'A dry run: nothing was written.',
    ...messages,
    skipped > 0 && WHY_SKIPPED[source],
    isCut && `${problems.length} of ${outcome.problems.length} problems are listed.`,
    unlisted > 0 && `${unlisted} more notices are not listed.`,
  ];
  return {
    created,
    skipped,
    failed: outcome.problems.length,
    remaining: remaining || undefined,
    problems,
    notices: notices.length > 0 ? notices : undefined,
    skippedLines: asRanges(outcome.skippedLines),
    failedLines: isCut ? asRanges(outcome.problems.map(({ line }) => line)) : undefined,
    decks: [...new Set(outcome.decks)].slice(0, MAX_LISTED),
    noteTypes: [...new Set(outcome.noteTypes)],
    ...outcome.ofStore,
    read,
    message: sentences(...remarks),
  };
}

/** One cause that strikes every row must not crowd out the others. */
function shortlist(all: Problem[]): Problem[] {
  const seen = new Map<string, number>();
  return all
    .toSorted((a, b) => a.line - b.line)
    .filter(({ reason }) => {
      const times = (seen.get(reason) ?? 0) + 1;
      seen.set(reason, times);
      return times <= MAX_OF_ONE_REASON;
    })
    .slice(0, MAX_LISTED);
}

/** Such as "2-40, 43". */
function asRanges(lines: number[]): string | undefined {
  const ranges: [number, number][] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  const shown = ranges.slice(0, MAX_RANGES).map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
  return [...shown, ...(ranges.length > MAX_RANGES ? ['…'] : [])].join(', ') || undefined;
}
