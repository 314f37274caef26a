// Anki's days. One starts at the rollover hour, local time, and is named by the date on which it starts.

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const DEFAULT_ROLLOVER = 4;

/** Whole hours since 1970 on the local clock. */
export function localHour(time: number): number {
  return Math.floor((time - new Date(time).getTimezoneOffset() * 60_000) / HOUR_MS);
}

export const dayOf = (time: number, rollover: number): number =>
  Math.floor((localHour(time) - rollover) / 24);
export const dayOfDate = (date: string): number => Date.parse(date) / DAY_MS;
export const dateOfDay = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

/** When the day begins that is so many days from now. */
export function dayStart(days: number, now: Date, rollover: number): Date {
  const start = new Date(now);
  start.setDate(now.getDate() + dayOf(now.getTime(), rollover) - dayOf(now.getTime(), 0) + days);
  start.setHours(rollover, 0, 0, 0);
  return start;
}
