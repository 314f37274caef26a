/** In milliseconds. docs/collection.md states them. */
export const TIMINGS = {
  /** The least time that a request gets before the bridge counts as hung. A backup may come first. */
  hung: 60_000,
  /** Without a request for this long, the file is released. */
  idle: 30_000,
  /** From a write to its sync. */
  afterWrite: 5000,
  /** A call syncs first if the last attempt is older than this. A failed sync is repeated as often. */
  stale: 120_000,
  /** How long a silent sync server is waited for. */
  stall: 15_000,
  /** How long the `sync` tool waits for media, which then carries on in the background. */
  mediaWait: 20_000,
};
