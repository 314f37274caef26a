// Anki's days. One starts at the rollover hour, local time, and is named by the date on which it starts.

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const DEFAULT_ROLLOVER = 4;

/** Whole hours since 1970 on the local clock. */
function localHour(time: number): number {
  return Math.floor((time - new Date(time).getTimezoneOffset() * 60_000) / HOUR_MS);
}

export const dayOf = (time: number, rollover: number): number =>
  Math.floor((localHour(time) - rollover) / 24);
export const dayOfDate = (date: string): number => Date.parse(date) / DAY_MS;
export const dateOfDay = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export function tally(keys: number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/**
 * The add-on does not tell the rollover hour, but it does count log rows by Anki's days. Those counts include
 * rows that we cannot see, so the right hour is one that never gives a day more rows than Anki does.
 * Hours beyond 0-23 cover an Anki in another time zone.
 */
export function estimateRollover(rowTimes: number[], ankiCounts: [date: string, rows: number][]): number {
  const expected = new Map(ankiCounts.map(([date, rows]) => [dayOfDate(date), rows]));
  const byHour = tally(rowTimes.map(localHour));

  const excess = (rollover: number): number => {
    const unexplained = new Map<number, number>();
    for (const [hour, rows] of byHour) {
      const day = Math.floor((hour - rollover) / 24);
      unexplained.set(day, (unexplained.get(day) ?? -(expected.get(day) ?? 0)) + rows);
    }
    return [...unexplained.values()].reduce((sum, rows) => sum + Math.max(0, rows), 0);
  };
  const unlikeliness = (hour: number): number =>
    Math.abs(hour - DEFAULT_ROLLOVER) + (hour < 0 || hour > 23 ? 24 : 0);

  const candidates = Array.from({ length: 72 }, (_, i) => ({ hour: i - 24, excess: excess(i - 24) }));
  candidates.sort((a, b) => a.excess - b.excess || unlikeliness(a.hour) - unlikeliness(b.hour));
  return candidates[0]?.hour ?? DEFAULT_ROLLOVER;
}
