import type { Queries } from './tables';

/** After a review, the card's siblings wait this long, or until another card has been reviewed. */
const REST_MS = 10 * 60_000;

/** The siblings of the card that was reviewed last. */
export interface Resting {
  ids: number[];
  /** Epoch milliseconds. */
  until: number;
}

export async function restingCards(db: Queries, now: Date): Promise<Resting> {
  const last = db
    .selectFrom('ankimcp_reviews')
    .select(['card_id', 'reviewed_at'])
    .where('reviewed_at', '>', now.getTime() - REST_MS)
    .where('reviewed_at', '<=', now.getTime())
    .orderBy('reviewed_at', 'desc')
    .limit(1);
  const siblings = await db
    .selectFrom(last.as('last'))
    .innerJoin('ankimcp_siblings as own', 'own.card_id', 'last.card_id')
    .innerJoin('ankimcp_siblings as other', 'other.entry', 'own.entry')
    .whereRef('other.card_id', '<>', 'own.card_id')
    .select(['other.card_id', 'reviewed_at'])
    .execute();
  return { ids: siblings.map((row) => row.card_id), until: (siblings[0]?.reviewed_at ?? 0) + REST_MS };
}

export async function siblingsOf(db: Queries, id: number): Promise<number[]> {
  const others = await db
    .selectFrom('ankimcp_siblings as own')
    .innerJoin('ankimcp_siblings as other', 'other.entry', 'own.entry')
    .innerJoin('cards', 'cards.card_id', 'other.card_id')
    .where('own.card_id', '=', id)
    .where('other.card_id', '<>', id)
    .select('other.card_id')
    .orderBy('other.card_id')
    .execute();
  return others.map((row) => row.card_id);
}

/**
 * The cards in their order, except that one which would follow its sibling comes as soon after as it can.
 * Those that nothing is left to separate are left out.
 */
export function keptApart<T extends { card_id: number; entry: number | null }>(
  cards: T[],
  resting: number[],
): T[] {
  const ordered: T[] = [];
  const waiting: T[] = [];
  const mayFollow = ({ card_id, entry }: T): boolean => {
    const previous = ordered.at(-1);
    return previous ? entry === null || entry !== previous.entry : !resting.includes(card_id);
  };
  for (const card of cards) {
    waiting.push(card);
    for (let next; (next = waiting.findIndex(mayFollow)) >= 0;) ordered.push(...waiting.splice(next, 1));
  }
  return ordered;
}
