// Dates are the server's own days, with no time of day. So they are read and written in UTC.

const DAY_MS = 86_400_000;

export const daysBetween = (from: string, to: string): number => (Date.parse(to) - Date.parse(from)) / DAY_MS;

export const dateAfter = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat('en', { ...options, timeZone: 'UTC' });
const DAY = format({ weekday: 'short', day: 'numeric', month: 'short' });
const DATE = format({ day: 'numeric', month: 'short' });
const MONTH = format({ month: 'short', year: 'numeric' });
const FULL_DAY = format({ weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' });
const FULL = format({ dateStyle: 'medium' });

/** Over more than half a year, the year matters more than the day. */
const isLong = (chartDays: number): boolean => chartDays > 183;

export const tickOf = (date: string, chartDays: number): string =>
  (isLong(chartDays) ? MONTH : DATE).format(new Date(date));

export const monthOf = (date: string): string => MONTH.format(new Date(date));

export const fullDayOf = (date: string): string => FULL_DAY.format(new Date(date));

export const rangeOf = (from: string, to: string): string => FULL.formatRange(new Date(from), new Date(to));

/** Names the days of one bar. */
export const daysFrom = (from: string, days: number): string =>
  days === 1 ? DAY.format(new Date(from)) : rangeOf(from, dateAfter(from, days - 1));

/** With a decimal only where it matters. */
export const figure = (n: number): string =>
  n.toLocaleString('en', { maximumFractionDigits: n < 10 ? 1 : 0 });

/** 99.6% is not all. */
export const percent = (share: number | null): string =>
  share === null ? '–' : `${(share * 100).toLocaleString('en', { maximumFractionDigits: 1 })}%`;
