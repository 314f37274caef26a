import { setFlagsFromString } from 'node:v8';

/** Left alone, V8 lets garbage grow to several times the live heap. For whatever runs for days or on a small server. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
  setFlagsFromString('--semi-space-growth-factor=1');
}
