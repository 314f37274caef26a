export interface Problem {
  /** The line of a text file, the row of a sheet, or the note's place in a package. */
  line: number;
  reason: string;
}

export interface TableRow {
  line: number;
  cells: string[];
  /** Why the row cannot be read. */
  broken?: string;
}

/** Anki's `#key:value` lines, by lower-case key. */
export type Directives = Map<string, string>;

export interface Table {
  rows: TableRow[];
  directives: Directives;
  /** From `#columns:`. */
  columnNames?: string[];
}

/** One note of a Markdown file, its fields still in Markdown. */
export interface Entry {
  line: number;
  fields: string[];
  tags: string[];
  noteType?: string;
  deck?: string;
}

export interface MarkdownFile {
  style: 'Q/A' | 'headings';
  entries: Entry[];
  /** Entries that cannot become notes. */
  problems: Problem[];
  /** Text that belongs to no entry. */
  notices: Problem[];
}

/** What the caller says of a file. Each part takes the place of a guess. */
export interface Steering {
  encoding?: string;
}

/** How a file was read, for the caller to check. */
export interface Reading {
  format: string;
  encoding?: string;
  separator?: string;
  sheet?: string;
  /** 0 when there is none. */
  headerLine?: number;
  /** Where each column went. */
  columns?: string[];
}
