/// <reference types="jest" />

/** `describe`, for tests that need something. Without it they fail in CI, and elsewhere say that they were skipped. */
export function describeIf(available: boolean, reason: string) {
  return (name: string, tests: () => void) => {
    if (available) return describe(name, tests);
    if (process.env.CI) {
      return test(name, () => {
        throw new Error(`CI must run these tests, but ${reason}.`);
      });
    }
    process.stderr.write(`Skipped "${name}": ${reason}.\n`);
    return describe.skip(name, tests);
  };
}
