import { type Kysely, type RawBuilder, sql } from 'kysely';
import type { Database } from '../../database/database';
import { UnavailableError } from '../../errors';
import type { Card, Review } from './card';

export interface Tables {
  cards: Card;
  /** Outlives its card, as Anki's log does, so that deleting a card breaks no streak. */
  ankimcp_reviews: Review & { card_id: number; ordinal: number };
  /** Each card's text as it is searched. Triggers set it to null whoever changes the card. */
  ankimcp_search: { card_id: number; text: string | null; slot: number };
  /** The index of that text: for one batch of slots from `first` on, those that hold a term. */
  ankimcp_terms: { term: string; first: number; holders: number; gaps: string };
  /** Cards made from one entry share its number. A row outlives its card, so that an undo finds it there. */
  ankimcp_siblings: { card_id: number; entry: number };
  /** Rows that add up to each deck's totals. Triggers append to them whoever changes a card. */
  ankimcp_totals: { deck: string; cards: number; suspended: number; reps: number };
  /** Values as JSON. */
  ankimcp_options: { name: 'weights'; value: string };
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
