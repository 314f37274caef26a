import { setFlagsFromString } from 'node:v8';

/** Left alone, V8 lets garbage grow to several times the live heap. Relays and the engine run on small servers. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
  setFlagsFromString('--semi-space-growth-factor=1');
}
