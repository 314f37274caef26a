import { setImmediate } from 'node:timers/promises';

const LONGEST_STRETCH_MS = 50;
let lastYield = 0;

/** Await it in a long loop. Now and then it lets the server answer others, such as a client's ping. */
export function yieldIfBusy(): Promise<void> | undefined {
  if (performance.now() - lastYield < LONGEST_STRETCH_MS) return undefined;
  return setImmediate().then(() => void (lastYield = performance.now()));
}

/** As `map`, for lists that may be very long. */
export async function mapYielding<T, U>(items: Iterable<T>, convert: (item: T) => U): Promise<U[]> {
  const converted: U[] = [];
  for (const item of items) {
    converted.push(convert(item));
    const pause = yieldIfBusy();
    if (pause) await pause;
  }
  return converted;
}

/** As `Promise.all`, but a failure waits for the others, so that nothing is still being written after it. */
export async function allEnded<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ -readonly [I in keyof T]: Awaited<T[I]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
