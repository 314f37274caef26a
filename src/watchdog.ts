// Stops work on a stranger's text that would hold up the server's one thread. formats/parsing builds on it.
import { createContext, Script } from 'node:vm';
import { codeOf, InputError } from './errors';

/** The longest that the server stands still for one piece of text. */
export const MAX_PAUSE_MS = 300;
/** Up to this length our parsers are quick on any text, as test/formats/parsing/fuzz.test.ts checks. CSS is not. */
export const SHORT_CHARACTERS = 2000;
/** How often work is begun again when its time went to a busy or sleeping machine. */
const MAX_TRIES = 3;
const MAX_MARKS = 1000;
const HEAPED_MARKS = new RegExp(`\\p{M}(?<!\\p{M}{2})\\p{M}{${MAX_MARKS}}`, 'u');

/** Reading a text went over a limit of time, memory or depth. */
export class TooIntricateError extends InputError {}

// V8 can stop a script anywhere, even inside a regular expression, and with it whatever the script calls.
const CALL = new Script('work()', { filename: 'watchdog' });
let slot: { work?: () => unknown } | undefined;
let isUnwatched = false;

/** For a thread of its own, whose limits are kept from outside. */
export function leaveUnwatched(): void {
  isUnwatched = true;
}

/** Runs `work`, which must be safe to stop at any point and to run again. */
export function watched<T>(work: () => T, ms = MAX_PAUSE_MS): T {
  slot ??= createContext({});
  if (slot.work || isUnwatched) return work();
  for (let tries = 1; ; tries++) {
    const before = process.cpuUsage();
    try {
      slot.work = work;
      return CALL.runInContext(slot, { timeout: ms, displayErrors: false }) as T;
    } catch (error) {
      if (!isOverflow(error) && codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const { user, system } = process.cpuUsage(before);
      const hadItsTime = (user + system) / 1000 > ms / 2;
      if (isOverflow(error) || hadItsTime || tries === MAX_TRIES)
        throw new TooIntricateError('Its text is too long or too intricate to read. Simplify it.');
    } finally {
      slot.work = undefined;
    }
  }
}

/** As `watched`, but short text is spared the watchdog, which costs a tenth of a millisecond. */
export function watchedIfLong<T>(text: string, work: () => T): T {
  return text.length <= SHORT_CHARACTERS ? work() : watched(work);
}

/** What `work` gives, or undefined if it went over a limit. */
export function unlessTooIntricate<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooIntricateError) return undefined;
    throw error;
  }
}

/** Unicode normalisation cannot be stopped, and its time grows with the square of the accents on one letter. */
export function refuseHeapedMarks(text: string): void {
  if (text.length > MAX_MARKS && HEAPED_MARKS.test(text))
    throw new InputError(`A letter has more than ${MAX_MARKS} accents or other marks on it. Take them out.`);
}

/** V8's error for a stack, a string or a list that has grown too large. */
export function isOverflow(error: unknown): boolean {
  return (error as Error | undefined)?.name === 'RangeError';
}
