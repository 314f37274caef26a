import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Database } from '../../database/database';
import { UnavailableError } from '../../errors';
import type { CardRow, NoteRow, ReviewRow } from '../apkg/rows';

/** A row of `cards`, as srs-mcp reads and writes it. */
export interface PlainCard {
  card_id: number;
  front: string;
  back: string;
  deck: string;
  /** A `Schedule`, as JSON. */
  fsrs: string;
  due: string;
  reps: number;
  created: string;
  suspended: 0 | 1;
}

export interface Note extends NoteRow {
  /** The sort field without its markup, as Anki searches it. Blank where it has none. */
  sfld: string;
  /** Of the first field's text. */
  csum: number;
}

/** Under Anki's names, where it has any. A review card's `due` is a day as `dayOf` counts them. */
export interface Card extends Omit<CardRow, 'odue' | 'odid' | 'data'> {
  stability: number | null;
  difficulty: number | null;
  /** The place that it had among the new cards. */
  position: number | null;
  /** When it was last answered, in epoch milliseconds. */
  reviewed: number | null;
  /** These two are as `cards` has them, where a review is due at a time of day. */
  due_time: string;
  created: string;
  /** Of the sides in `cards`. They tell which of them another program has edited. */
  front_sum: number;
  back_sum: number;
}

export interface State {
  /** Moves with every write. */
  revision: number;
  last_id: number;
  /** The place of the next new note. */
  position: number;
  /** The day on which the buried cards were buried, if there are any. */
  buried_on: number | null;
  /** FSRS's parameters as JSON. None means the defaults. */
  weights: string;
}

export interface Tables {
  /** Each card once more, as plain text. It is all that srs-mcp knows of. */
  cards: PlainCard;
  /** The rows of `cards` that another program has written. Triggers fill it. */
  ankimcp_changed: { card_id: number };
  ankimcp_state: State;
  /** Decks, presets and note types, as JSON. */
  ankimcp_catalogue: { kind: string; id: number; value: string };
  ankimcp_notes: Note;
  ankimcp_cards: Card;
  /** Outlives its card, as Anki's log does, so that deleting a card breaks no streak. */
  ankimcp_log: ReviewRow;
  /** No new card takes a deleted one's id, since an undo may bring that back. */
  ankimcp_deleted: { id: number };
  ankimcp_tags: { name: string };
  ankimcp_media: { name: string; digest: string; bytes: Uint8Array };
  /** Each card's text as it is searched. Triggers set it to null whoever changes the card. */
  ankimcp_search: { card_id: number; text: string | null; slot: number };
  /** The index of that text: for one batch of slots from `first` on, those that hold a term. */
  ankimcp_terms: { term: string; first: number; holders: number; gaps: string };
  /** Rows that add up to each deck's totals. Triggers append to them whoever changes a card. */
  ankimcp_totals: { deck: string; cards: number; suspended: number; reps: number };
}

/** The `slot` of a card that is not in the index yet. It comes after every other. */
export const NO_SLOT = Number.MAX_SAFE_INTEGER;

export type StoreDatabase = Database<Tables>;
export type Queries = Kysely<Tables>;

/** A time column in byte order. Most Postgres locales would put `:00.5+00:00` before `:00+00:00`. */
export function timeColumn(database: StoreDatabase, column: 'due' | 'created'): RawBuilder<string> {
  return database.kind === 'postgres' ? sql`${sql.ref(column)} collate "C"` : sql.ref(column);
}

/** What a table lacks of those that every store's `cards` has. */
export function missingColumns(columns: string[]): string[] {
  const required = ['card_id', 'front', 'back', 'deck', 'fsrs', 'due', 'reps', 'created'];
  return required.filter((column) => !columns.includes(column));
}

/** The columns of `cards`, or none if it is not there yet. Refuses another application's table. */
export async function cardColumns(db: Queries, database: StoreDatabase): Promise<string[]> {
  const columns = await database.columnsOf(db, 'cards');
  const missing = missingColumns(columns);
  if (columns.length > 0 && missing.length > 0) {
    throw new UnavailableError(
      `The \`cards\` table at ${database.place} belongs to another application: it has no ${missing.join(', ')}. ` +
        'It was left untouched. Set SRS_DB or SRS_DATABASE_URL to a database for the card store.',
    );
  }
  return columns;
}
