// What the Import page offers to choose from. Only types, since the page reads them too.

export interface ColumnOutline {
  /** From 1, as `columns` takes it. */
  number: number;
  /** In the header, if there is one. */
  name?: string;
  /** Its first cell that is filled. */
  sample: string;
}

/** A field, `tags` or `deck`. */
export interface ColumnUse {
  name: string;
  isField: boolean;
  /** Whether further columns can be joined to its first. */
  takesMany: boolean;
  /** By number, in the order that they are joined. */
  columns: number[];
}

export interface Outline {
  /** For a text file that is not in Unicode: one of its lines, in each encoding that could be meant. */
  encodings?: { encoding: string; language: string; line: string }[];
  /** A workbook's sheets that have anything in them, and the one that was read. */
  sheets?: { name: string; rows: number }[];
  sheet?: string;
  /** Only for a table. */
  hasHeader?: boolean;
  namesNoteTypes?: boolean;
  columns?: ColumnOutline[];
  uses?: ColumnUse[];
  /** The first cards that would be added, as text. */
  examples?: { front: string; back: string }[];
}

/** Told each part as soon as it is known, so that a file that is then refused still has its choices. */
export type OnOutline = (part: Outline) => void;
