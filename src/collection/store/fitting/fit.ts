import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import { sumBy } from 'es-toolkit';
import { packagePath } from '../../../config/package';
import { messageOf, UnavailableError } from '../../../errors';
import { count } from '../../../wording';
import type { ParamsOf, ResultOf } from '../../actions/vocabulary';
import { sortedDecks } from '../decks';
import type { Reader } from '../session';
import type { Fit, FitRequest } from './fitter';
import { countScored, readHistories } from './histories';

const MAX_FITTING_MS = 5 * 60_000;
const MIN_SCORED_REVIEWS = 100;

interface Fitter {
  events: EventEmitter;
  stop: () => unknown;
}

/** The store as one preset, since all its decks share their parameters. */
export async function fit(store: Reader, { signal }: ParamsOf<'fitFsrs'>): Promise<ResultOf<'fitFsrs'>> {
  const { histories, currentParams, decks } = await store.read(async (session) => ({
    histories: await readHistories(session),
    currentParams: session.weights,
    decks: sortedDecks(session).map(({ name }) => name),
  }));
  const reviews = sumBy(histories, countScored);
  const known = { name: 'The built-in store', decks, reviews, currentParams };
  const weights = currentParams.length > 0 ? currentParams : undefined;
  const fitted = reviews < MIN_SCORED_REVIEWS ? undefined : await fitApart({ histories, weights }, signal);
  if (fitted?.weights)
    return { ...known, params: fitted.weights, before: fitted.before, after: fitted.after };
  const remark =
    `The store has ${count(reviews, 'review')} to learn from, and fitting needs ${fitted ? 'more, from more cards' : `at least ${MIN_SCORED_REVIEWS}`}. ` +
    "A review counts if it came a day or more after the one before, and its card's log is whole.";
  return { ...known, params: [], before: null, after: null, remark };
}

/** Has `fitter.ts` do the work, and stops it if the caller gives up. */
async function fitApart(request: FitRequest, cancelled: AbortSignal): Promise<Fit> {
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(MAX_FITTING_MS)]);
  // In an Electron host such as Claude Desktop, a child process would be another copy of the app.
  const start = process.versions.electron ? inThread : inProcess;
  const { events, stop } = start(packagePath('dist', 'fitter.js'), request);
  try {
    return await new Promise<Fit>((resolve, reject) => {
      events.once('message', resolve).on('error', reject);
      events.once('exit', (code) => reject(new Error(`the optimiser ended with code ${code}`)));
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason as Error));
    });
  } catch (error) {
    throw new UnavailableError(
      `FSRS could not be fitted (${messageOf(error)}). The parameters are unchanged.`,
    );
  } finally {
    await stop();
  }
}

function inProcess(script: string, request: FitRequest): Fitter {
  const child = fork(script, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], execArgv: [] });
  child.send(request);
  return { events: child, stop: () => child.kill() };
}

function inThread(script: string, request: FitRequest): Fitter {
  const worker = new Worker(script, { stdout: true, stderr: true });
  worker.postMessage(request);
  return { events: worker, stop: () => worker.terminate() };
}
