import { setFlagsFromString } from 'node:v8';

const FLAGS = {
  small: '--heap-growing-percent=30 --semi-space-growth-factor=1',
  usual: '--heap-growing-percent=0 --semi-space-growth-factor=2',
};

declare global {
  /** Exists once the heap is kept small. A global, because the launcher needs it and is bundled apart. */
  var setHeapFlags: ((kind: keyof typeof FLAGS) => void) | undefined;
}

/** Left alone, V8 lets garbage grow to several times the live heap. For whatever runs for days or on a small server. */
export function keepHeapSmall(): void {
  globalThis.setHeapFlags = (kind) => setFlagsFromString(FLAGS[kind]);
  globalThis.setHeapFlags('small');
}
