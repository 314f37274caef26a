import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { Semaphore } from 'async-mutex';
import { MIB } from '../../config/limits';
import { packagePath } from '../../config/package';
import { codeOf, InputError } from '../../errors';
import { TooIntricateError } from '../../watchdog';
import type { InputOf, OutputOf, ParserName } from './parsers';
import type { Reply } from './worker';

// Long parsing is done in threads of its own, which hold up no other call and can be stopped.

const MAX_THREADS = 3;
const MEMORY_CHECK_MS = 25;

export interface Limits {
  ms: number;
  /** How much the process may grow meanwhile. */
  bytes: number;
  /** How long the thread waits for more work. After that its memory goes back. */
  lingerMs: number;
  /** The message for going over a limit, given a clause such as "takes more than 3 s to read". */
  refusal: (cause: string) => string;
  cancelled?: AbortSignal;
}

const turns = new Semaphore(MAX_THREADS);
let spare: { thread: Worker; timer: NodeJS.Timeout } | undefined;

export function inThread<N extends ParserName>(
  name: N,
  input: InputOf<N>,
  limits: Limits,
): Promise<OutputOf<N>> {
  return turns.runExclusive(async () => {
    const thread = takeSpare() ?? (await startThread());
    const watch = watchOver(limits);
    try {
      thread.postMessage({ name, input });
      const signal = AbortSignal.any([watch.signal, limits.cancelled ?? []].flat());
      const [reply] = (await once(thread, 'message', { signal })) as [Reply];
      // WebAssembly may have stopped halfway, so a thread that refused is not used again.
      if ('refusal' in reply) throw new InputError(reply.refusal);
      if ('cause' in reply) throw new TooIntricateError(limits.refusal(reply.cause));
      keepSpare(thread, limits.lingerMs);
      return reply.value as OutputOf<N>;
    } catch (error) {
      void thread.terminate();
      if (limits.cancelled?.aborted) throw new InputError('The call was cancelled.');
      if (watch.signal.aborted) throw new TooIntricateError(limits.refusal(String(watch.signal.reason)));
      if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new TooIntricateError(limits.refusal('takes more memory to read than there is'));
    } finally {
      watch.end();
    }
  });
}

/** Memory is watched from outside: a heap limit misses WebAssembly, and one large string past it ends the process. */
function watchOver({ ms, bytes }: Limits): { signal: AbortSignal; end: () => void } {
  const overrun = new AbortController();
  const ceiling = process.memoryUsage.rss() + bytes;
  const timers = [
    setTimeout(() => overrun.abort(`takes more than the limit of ${Math.round(ms / 1000)} s to read`), ms),
    setInterval(() => {
      if (process.memoryUsage.rss() > ceiling)
        overrun.abort(`takes more than the limit of ${Math.round(bytes / MIB)} MiB of memory to read`);
    }, MEMORY_CHECK_MS),
  ];
  return { signal: overrun.signal, end: () => timers.forEach((timer) => clearTimeout(timer)) };
}

async function startThread(): Promise<Worker> {
  const { Worker } = await import('node:worker_threads');
  const thread = new Worker(packagePath('dist', 'parser.js'));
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

function keepSpare(thread: Worker, ms: number): void {
  const endSpare = (): void => void takeSpare()?.terminate();
  endSpare();
  thread.unref();
  spare = { thread, timer: setTimeout(endSpare, ms).unref() };
}
