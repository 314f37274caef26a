import { partition } from 'es-toolkit';
import type { Collection } from './collection';
import { allOf, cardIds, inDecks } from './search';

/** `deck:*` matches any card, but a pattern is held against the names of the decks that exist. */
const IN_A_DECK = 'deck:_*';
const LENT = 'deck:filtered';

/**
 * The cards whose deck is gone, and a search for them. Anki's sync leaves a card so when one device removes a
 * deck while another adds to it or studies it. Anki then shows it in no deck, and never asks it.
 */
export async function homelessCards(collection: Collection): Promise<{ cards: number[]; query: string }> {
  const find = (query: string): Promise<number[]> => collection.call('findCards', { query });
  const query = `-${IN_A_DECK}`;
  const [cards, lent] = await Promise.all([find(query), find(LENT)]);
  if (lent.length === 0) return { cards, query };

  // A card in a filtered deck needs two decks, and either of them satisfies a search by name.
  const [filtered, normal] = partition(await collection.call('deckRecords'), ({ preset }) => preset === null);
  const half = await find(allOf(LENT, IN_A_DECK, `-${inDecks(normal)} or -${inDecks(filtered)}`));
  return { cards: [...cards, ...half], query: half.length > 0 ? `${query} or ${cardIds(half)}` : query };
}
