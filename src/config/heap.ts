import { setFlagsFromString } from 'node:v8';

// A changed flag voids V8's code cache, so this waits until the launcher has saved it.
const AFTER_MS = 2100;

/** Left alone, V8 lets garbage grow to several times the live heap. Relays and the engine run on small servers. */
export function keepHeapSmall(): void {
  setTimeout(() => {
    setFlagsFromString('--heap-growing-percent=30');
    setFlagsFromString('--semi-space-growth-factor=1');
  }, AFTER_MS).unref();
}
