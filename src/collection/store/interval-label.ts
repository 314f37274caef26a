const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const YEAR = 365 * DAY;

/** Anki's default: with nothing else to show, a card being learnt may come this much early. */
export const LEARN_AHEAD_SECONDS = 20 * MINUTE;

const UNITS = [
  { unit: 'y', seconds: YEAR, decimals: 1 },
  { unit: 'mo', seconds: YEAR / 12, decimals: 1 },
  { unit: 'd', seconds: DAY, decimals: 0 },
  { unit: 'h', seconds: HOUR, decimals: 0 },
  { unit: 'm', seconds: MINUTE, decimals: 0 },
];

/** A wait as Anki writes it on a button: `<10m`, `3d`, `1.5mo`. */
export function intervalLabel(wait: number): string {
  const fitting = UNITS.find(({ seconds }) => wait >= seconds);
  const label = fitting
    ? `${Number((wait / fitting.seconds).toFixed(fitting.decimals))}${fitting.unit}`
    : '1m';
  return wait < LEARN_AHEAD_SECONDS ? `<${label}` : label;
}
