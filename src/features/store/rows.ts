import { chunk, omit, uniq } from 'es-toolkit';
import { InputError } from '../../errors';
import type { Card, Review, WholeCard } from './card';
import type { Queries, StoreDatabase } from './tables';

const REVIEW = ['reviewed_at', 'rating', 'phase', 'interval_seconds', 'stability', 'difficulty'] as const;

/** Both databases limit the values in one statement. */
export const inBatches = <T>(rows: T[]): T[][] => chunk(rows, 1000);

/** Reads the cards that this transaction is about to change, and makes other writers of them wait. */
export function lockCards(db: Queries, database: StoreDatabase, ids: number[]): Promise<WholeCard[]> {
  return readWholeCards(db, ids, database.kind === 'postgres');
}

export async function lockCard(db: Queries, database: StoreDatabase, id: number): Promise<WholeCard> {
  const [card] = await lockCards(db, database, [id]);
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

/** Gives the cards that were written. The others have an id that is taken. */
export async function insertCards(db: Queries, cards: WholeCard[]): Promise<WholeCard[]> {
  const written: WholeCard[] = [];
  for (const batch of inBatches(cards)) {
    const inserted = await db
      .insertInto('cards')
      .values(batch.map((card) => omit(card, ['reviews'])))
      .onConflict((conflict) => conflict.column('card_id').doNothing())
      .returning('card_id')
      .execute();
    if (inserted.length === 0) continue;
    const ids = new Set(inserted.map((row) => row.card_id));
    written.push(...batch.filter((card) => ids.has(card.card_id)));
    await db
      .deleteFrom('ankimcp_reviews')
      .where('card_id', 'in', [...ids])
      .execute();
  }
  const log = written.flatMap(({ card_id, reviews }) =>
    reviews.map((review, ordinal) => ({ ...review, card_id, ordinal })),
  );
  for (const batch of inBatches(log)) await db.insertInto('ankimcp_reviews').values(batch).execute();
  return written;
}

export async function deleteCards(db: Queries, ids: number[]): Promise<void> {
  for (const batch of inBatches(ids)) await db.deleteFrom('cards').where('card_id', 'in', batch).execute();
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

export async function readWholeCards(db: Queries, ids: number[], lock = false): Promise<WholeCard[]> {
  const found = new Map<number, WholeCard>();
  for (const batch of inBatches(uniq(ids))) {
    const cards = await db
      .selectFrom('cards')
      .selectAll()
      .where('card_id', 'in', batch)
      .$if(lock, (query) => query.forUpdate())
      .execute();
    for (const card of cards) found.set(card.card_id, { ...card, reviews: [] });

    const log = db.selectFrom('ankimcp_reviews').where('card_id', 'in', batch).orderBy('ordinal');
    const reviews = await log.select(['card_id', ...REVIEW]).execute();
    for (const { card_id, ...review } of reviews) found.get(card_id)?.reviews.push(review);
  }
  return ids.flatMap((id) => found.get(id) ?? []);
}

/** How many cards have had their first review since then. */
export async function countStartedSince(db: Queries, time: number): Promise<number> {
  const started = db
    .selectFrom('ankimcp_reviews')
    .where('reviewed_at', '>=', time)
    .where('phase', '=', 'new');
  return (await started.select(db.fn.countAll<number>().as('count')).executeTakeFirstOrThrow()).count;
}
