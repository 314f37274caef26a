import { setFlagsFromString } from 'node:v8';

// A changed flag voids V8's code cache, so this waits until the launcher has saved it.
const AFTER_MS = 3000;

/** Left alone, V8 lets garbage grow to four times the live heap, and the engine needs that memory. */
export function keepHeapSmall(): void {
  setTimeout(() => setFlagsFromString('--heap-growing-percent=30'), AFTER_MS).unref();
}
