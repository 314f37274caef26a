/** In milliseconds. docs/addon.md states them. */
export const SYNC_TIMINGS = {
  /** Long enough to have studied on a phone. After it, a sitting counts as beginning again. */
  pause: 300_000,
  /** How long AnkiConnect is believed that nobody is logged in. Logging in syncs, so little can be missed. */
  loggedOut: 600_000,
  /** Where the server cannot be asked, how long a sync vouches for the writes after it. */
  recent: 1_800_000,
  /** A failure that took this long has kept the user waiting, or has asked them a question. */
  slow: 2000,
  /** How long after such a failure no sync is tried. */
  rest: 120_000,
};

export const isYounger = (time: number, than: keyof typeof SYNC_TIMINGS): boolean =>
  Date.now() - time < SYNC_TIMINGS[than];
