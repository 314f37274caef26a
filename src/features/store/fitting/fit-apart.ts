import { fork } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../../config/package';
import { messageOf, UnavailableError } from '../../../errors';
import type { Fit, FitRequest } from './fitter';

const MAX_FITTING_MS = 5 * 60_000;

interface Fitter {
  events: EventEmitter;
  stop: () => unknown;
}

/** Has `fitter.ts` do the work, and stops it if the caller gives up. */
export async function fitApart(request: FitRequest, cancelled: AbortSignal): Promise<Fit> {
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
