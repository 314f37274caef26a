// The entry point of dist/fitter.js: answers one message with a fit. The optimiser blocks and prints, so it
// runs apart from the server.
import { parentPort } from 'node:worker_threads';
import { isEqual } from 'es-toolkit';
import { default_w } from 'ts-fsrs';
import { readPacked } from '../../../config/package';
import type { History } from './histories';
import { type Score, score } from './score';

export interface FitRequest {
  histories: History[];
  /** Those in use, where they are not the defaults. */
  weights?: number[];
}

export interface Fit {
  /** Null when the reviews were too few, or too scattered, to learn from. */
  weights: number[] | null;
  before: Score;
  after: Score;
}

async function fit({ histories, weights: current }: FitRequest): Promise<Fit> {
  // As it loads, the library listens for messages on a browser's global.
  Object.assign(globalThis, { self: new EventTarget() });
  const { Fsrs, initSync } = await import('fsrs-browser');
  initSync({ module: await readPacked('fsrs.wasm') });

  // Each scored review with all that led up to it. The optimiser gives later items more weight.
  const items = histories
    .toReversed()
    .flatMap((history) => history.flatMap(({ days }, i) => (days > 0 ? [history.slice(0, i + 1)] : [])));
  const reviews = items.flat();
  const fitted = new Fsrs().computeParameters(
    Uint32Array.from(reviews, ({ rating }) => rating),
    Uint32Array.from(reviews, ({ days }) => days),
    Uint32Array.from(items, (item) => item.length),
    null,
    true,
  );
  const weights = Array.from(fitted, (weight) => Number(weight.toFixed(4)));
  return {
    // The optimiser's only sign of that is to give the defaults.
    weights: isEqual(weights, [...default_w]) ? null : weights,
    before: score(histories, current),
    after: score(histories, weights),
  };
}

(parentPort ?? process).once('message', (request: FitRequest) => {
  void fit(request).then((result) => (parentPort ? parentPort.postMessage(result) : process.send?.(result)));
});
