import { FLAGS } from '../../src/features/views/flags';
import type { ListedChange } from '../app/tools';

/** One change, or the answers of one sitting. */
export interface Entry {
  /** Newest first. */
  changes: [ListedChange, ...ListedChange[]];
}

/** A longer pause begins a new sitting. */
const PAUSE_MS = 30 * 60_000;

const isAnswer = ({ summary }: ListedChange): boolean => /^(Rated|Graded) /.test(summary);

/** Answers that follow each other are folded into one entry, or they would bury everything else. */
export function entriesOf(changes: ListedChange[]): Entry[] {
  const entries: Entry[] = [];
  for (const change of changes) {
    const run = entries.at(-1)?.changes;
    const later = run?.at(-1);
    const isSameSitting =
      later &&
      isAnswer(later) &&
      isAnswer(change) &&
      Date.parse(later.time) - Date.parse(change.time) < PAUSE_MS;
    if (run && isSameSitting) run.push(change);
    else entries.push({ changes: [change] });
  }
  return entries;
}

/** A summary's sentence, with what it quotes as it was typed, and its closing count such as "3 notes, 1 deck". */
export function wordsOf(summary: string): { sentence: string; tally: string } {
  const [, said = summary, tally = ''] = /^(.*) \(([^()]*)\)$/s.exec(summary) ?? [];
  const unescaped = (text: string): string => text.replace(/\\(["\\])/g, '$1').replace(/\\[nrt]/g, ' ');
  const sentence = said
    .replace(/"((?:[^"\\]|\\.)*)"/g, (_, text: string) => `“\u2068${unescaped(text)}\u2069”`)
    .replace(
      /^((?:Undid: )*)Set flag (\d) on/,
      (_, undos: string, flag: string) => undos + flagging(Number(flag)),
    )
    // An undo of an undo makes the change again.
    .replace(/^(?:Undid: ){2,}/, (undos) => (undos.split(':').length % 2 === 1 ? 'Redid: ' : 'Undid: '));
  return { sentence, tally };
}

const flagging = (flag: number): string =>
  flag === 0 ? 'Took the flag off' : `Put the ${FLAGS[flag]?.toLowerCase()} flag on`;
