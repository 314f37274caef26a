import { setFlagsFromString } from 'node:v8';

const SMALL = '--heap-growing-percent=30 --semi-space-growth-factor=1';
const USUAL = '--heap-growing-percent=0 --semi-space-growth-factor=2';

declare global {
  /** For the launcher's code cache. A global, because the launcher is bundled apart from this file. */
  var withUsualHeapFlags: (<T>(work: () => T) => T) | undefined;
}

/** Left alone, V8 lets garbage grow to several times the live heap. For whatever runs for days or on a small server. */
export function keepHeapSmall(): void {
  setFlagsFromString(SMALL);
  globalThis.withUsualHeapFlags = (work) => {
    setFlagsFromString(USUAL);
    try {
      return work();
    } finally {
      setFlagsFromString(SMALL);
    }
  };
}
