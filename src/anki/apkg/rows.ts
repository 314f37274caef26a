// Rows of a package's tables, under Anki's own column names.

export const FIELD_SEPARATOR = '\x1f';

export interface NoteRow {
  id: number;
  guid: string;
  /** The note type's id. */
  mid: number;
  mod: number;
  /** Separated by spaces. */
  tags: string;
  /** Joined by `FIELD_SEPARATOR`. */
  flds: string;
}

export interface CardRow {
  id: number;
  nid: number;
  did: number;
  ord: number;
  type: number;
  queue: number;
  due: number;
  ivl: number;
  factor: number;
  reps: number;
  lapses: number;
  left: number;
  /** The due value and the home deck of a card that is lent to a filtered deck, else 0. */
  odue: number;
  odid: number;
  flags: number;
  /** JSON, with the FSRS stability `s` and difficulty `d`. */
  data: string;
}

export interface ReviewRow {
  /** When, in Unix milliseconds. */
  id: number;
  cid: number;
  ease: number;
  ivl: number;
  lastIvl: number;
  factor: number;
  time: number;
  type: number;
}

/** The due value that a card has in its own deck. */
export const dueAtHome = ({ odid, odue, due }: CardRow): number => (odid && odue ? odue : due);

/** A card's FSRS memory, and the place that it had among the new cards. */
export function dataOf({ data }: CardRow): { memory?: [number, number]; position?: number } {
  const { s, d, pos } = JSON.parse(data || '{}') as { s?: number; d?: number; pos?: number };
  return { memory: s && d ? [s, d] : undefined, position: pos };
}
