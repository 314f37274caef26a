import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { Semaphore } from 'async-mutex';
import { packagePath } from '../../config/package';
import { InputError } from '../../errors';
import { MAX_JOB_MS } from './limits';
import type { JobReply, Jobs } from './types';

// Documents are parsed in threads of their own, which hold up no other call and can be stopped.

const MAX_THREADS = 3;
/** Long enough for the next pages to be asked for. After that the memory goes back. */
const LINGER_MS = 10_000;

const turns = new Semaphore(MAX_THREADS);
let spare: { thread: Worker; timer: NodeJS.Timeout } | undefined;

export function inThread<J extends keyof Jobs>(
  name: J,
  job: Parameters<Jobs[J]>[0],
  cancelled: AbortSignal,
): ReturnType<Jobs[J]> {
  return turns.runExclusive(async () => {
    const thread = takeSpare() ?? (await startThread());
    const timeout = AbortSignal.timeout(MAX_JOB_MS);
    try {
      thread.postMessage({ name, job });
      const signal = AbortSignal.any([cancelled, timeout]);
      const [reply] = (await once(thread, 'message', { signal })) as [JobReply];
      // PDFium may have stopped halfway, so its thread is not used again.
      if ('refusal' in reply) throw new InputError(reply.refusal);
      keepSpare(thread);
      return reply.value;
    } catch (error) {
      void thread.terminate();
      if (cancelled.aborted) throw new InputError('The call was cancelled.');
      if (!timeout.aborted) throw error;
      throw new InputError(
        `${job.shown} was still being read after the limit of ${MAX_JOB_MS / 1000} s. Try other pages, or save it anew.`,
      );
    }
  }) as ReturnType<Jobs[J]>;
}

async function startThread(): Promise<Worker> {
  const { Worker } = await import('node:worker_threads');
  const thread = new Worker(packagePath('dist', 'documents.js'));
  // One that is being stopped may still fail, and an error that nobody hears would end the server.
  return thread.on('error', () => undefined);
}

function takeSpare(): Worker | undefined {
  const taken = spare;
  spare = undefined;
  clearTimeout(taken?.timer);
  taken?.thread.ref();
  return taken?.thread;
}

function keepSpare(thread: Worker): void {
  const endSpare = (): void => void takeSpare()?.terminate();
  endSpare();
  thread.unref();
  spare = { thread, timer: setTimeout(endSpare, LINGER_MS).unref() };
}
