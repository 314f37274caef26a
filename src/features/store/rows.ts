import { chunk, uniq } from 'es-toolkit';
import { InputError } from '../../errors';
import type { Card, Review, WholeCard } from './card';
import type { Queries, StoreDatabase } from './format';

// Both databases limit the values in one statement.
const ROWS_PER_STATEMENT = 1000;
const REVIEW = ['reviewed_at', 'rating', 'phase', 'interval_seconds', 'stability', 'difficulty'] as const;

/** Reads a card that this transaction is about to change, and makes other writers of it wait. */
export async function lockIfThere(
  db: Queries,
  database: StoreDatabase,
  id: number,
): Promise<WholeCard | undefined> {
  const card = await db
    .selectFrom('cards')
    .selectAll()
    .where('card_id', '=', id)
    .$if(database.kind === 'postgres', (query) => query.forUpdate())
    .executeTakeFirst();
  if (card === undefined) return undefined;
  const log = db.selectFrom('ankimcp_reviews').where('card_id', '=', id).orderBy('ordinal');
  return { ...card, reviews: await log.select(REVIEW).execute() };
}

export async function lockCard(db: Queries, database: StoreDatabase, id: number): Promise<WholeCard> {
  const card = await lockIfThere(db, database, id);
  if (!card) throw unknownCard(id);
  return card;
}

export function unknownCard(id: number): InputError {
  return new InputError(`The built-in store has no card ${id}. Find its card_id with list_cards.`);
}

/** Takes a card from `lockCard`, and gives it as it is afterwards. */
export async function updateCard(db: Queries, card: WholeCard, changes: Partial<Card>): Promise<WholeCard> {
  const update = db.updateTable('cards').set(changes).where('card_id', '=', card.card_id);
  return { ...card, ...(await update.returningAll().executeTakeFirstOrThrow()) };
}

/** False when the id is taken, and then nothing is written. */
export async function insertCard(db: Queries, { reviews, ...card }: WholeCard): Promise<boolean> {
  const inserted = await db
    .insertInto('cards')
    .values(card)
    .onConflict((conflict) => conflict.column('card_id').doNothing())
    .returning('card_id')
    .executeTakeFirst();
  if (inserted === undefined) return false;

  await db.deleteFrom('ankimcp_reviews').where('card_id', '=', card.card_id).execute();
  const rows = reviews.map((review, ordinal) => ({ ...review, card_id: card.card_id, ordinal }));
  for (const batch of chunk(rows, ROWS_PER_STATEMENT))
    await db.insertInto('ankimcp_reviews').values(batch).execute();
  return true;
}

export async function deleteCard(db: Queries, id: number): Promise<void> {
  await db.deleteFrom('cards').where('card_id', '=', id).execute();
}

/** Takes a card from `lockCard`, and gives it with the new review. */
export async function appendReview(db: Queries, card: WholeCard, review: Review): Promise<WholeCard> {
  const row = { ...review, card_id: card.card_id, ordinal: card.reviews.length };
  const stored = await db
    .insertInto('ankimcp_reviews')
    .values(row)
    .returning(REVIEW)
    .executeTakeFirstOrThrow();
  return { ...card, reviews: [...card.reviews, stored] };
}

export async function readWholeCards(db: Queries, ids: number[]): Promise<WholeCard[]> {
  const found = new Map<number, WholeCard>();
  for (const batch of chunk(uniq(ids), ROWS_PER_STATEMENT)) {
    const cards = await db.selectFrom('cards').selectAll().where('card_id', 'in', batch).execute();
    for (const card of cards) found.set(card.card_id, { ...card, reviews: [] });

    const log = db.selectFrom('ankimcp_reviews').where('card_id', 'in', batch).orderBy('ordinal');
    const reviews = await log.select(['card_id', ...REVIEW]).execute();
    for (const { card_id, ...review } of reviews) found.get(card_id)?.reviews.push(review);
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}

/** The oldest card with exactly this front. */
export async function idWithFront(db: Queries, front: string): Promise<number | undefined> {
  const cards = db.selectFrom('cards').where('front', '=', front);
  return (await cards.select('card_id').orderBy('card_id').limit(1).executeTakeFirst())?.card_id;
}
