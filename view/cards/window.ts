// Which rows of a long list are drawn, and where.

export const ROW_HEIGHT = 68;
/** Drawn beyond each edge, so that neither a quick scroll nor the Tab key reaches the end of them. */
const SPARE_ROWS = 8;
/** Firefox draws nothing that is much taller. A longer list moves faster than its scroll bar. */
const MAX_HEIGHT = 15_000_000;

export interface Window {
  height: number;
  first: number;
  end: number;
  /** Of the first row. */
  top: number;
}

export function windowOf(total: number, scrolled: number, visible: number): Window {
  const whole = total * ROW_HEIGHT;
  const height = Math.min(whole, MAX_HEIGHT);
  const position = Math.max(0, Math.min(scrolled, height - visible));
  const reached = whole > height ? (position * (whole - visible)) / (height - visible) : position;
  const first = Math.max(0, Math.floor(reached / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(total, Math.ceil((reached + visible) / ROW_HEIGHT) + SPARE_ROWS);
  return { height, first, end, top: position - reached + first * ROW_HEIGHT };
}
