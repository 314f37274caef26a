import { attempt } from 'es-toolkit';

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

interface CardData {
  /** FSRS's stability and difficulty. */
  memory?: [number, number];
  /** The place that it had among the new cards. */
  position?: number;
  /** In epoch seconds. */
  lastReview?: number;
  /** What the store's own backups add. */
  exact?: unknown;
}

/** Anki too takes damaged data for none. */
export function dataOf({ data }: CardRow): CardData {
  const [, parsed] = attempt(() => JSON.parse(data || '{}') as Record<string, unknown>);
  const [s, d, position, lastReview] = ['s', 'd', 'pos', 'lrt'].map((key) =>
    typeof parsed?.[key] === 'number' ? parsed[key] : undefined,
  );
  return { memory: s && d ? [s, d] : undefined, position, lastReview, exact: parsed?.exact };
}
