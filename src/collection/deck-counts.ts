import { sumBy } from 'es-toolkit';
import type { DeckStats } from './actions/decks';
import type { Collection } from './collection';
import { type Deck, DEFAULT_DECK_ID, parentName } from './decks';
import { onRefusal } from './refusal';

/** `new`, `learning` and `review` are today's queue: capped by daily limits, subdecks included. */
export interface DeckCounts {
  deck: Deck;
  new: number;
  learning: number;
  review: number;
  /** The cards in the deck itself. */
  ownCards: number;
}

/** What Anki's deck list shows. Pass whole subtrees, of decks that exist. */
export async function deckCounts(collection: Collection, decks: Deck[]): Promise<DeckCounts[]> {
  const statsOf = (some: Deck[]): Promise<Record<string, DeckStats>> =>
    collection.call('getDeckStats', { decks: some.map(({ name }) => name) });
  // Anki hides an empty Default deck. Most add-ons leave it out, and one release fails on it.
  const stats = await statsOf(decks).catch(
    onRefusal('noDeckCounts', () => statsOf(decks.filter(({ id }) => id !== DEFAULT_DECK_ID))),
  );

  // That release also echoes full names, and counts subdecks in each total.
  const totalsNest = Object.values(stats).some(({ name }) => name.includes('::'));
  const totalOf = ({ id }: Deck): number => stats[id]?.total_in_deck ?? 0;
  return decks.map((deck) => {
    const children = totalsNest ? decks.filter(({ name }) => parentName(name) === deck.name) : [];
    return {
      deck,
      new: stats[deck.id]?.new_count ?? 0,
      learning: stats[deck.id]?.learn_count ?? 0,
      review: stats[deck.id]?.review_count ?? 0,
      ownCards: children.reduce((own, child) => own - totalOf(child), totalOf(deck)),
    };
  });
}

/** A parent's queue includes its subdecks, so pass only decks that lie side by side. */
export function todaysTotal(decks: DeckCounts[]): Record<'new' | 'learning' | 'review', number> {
  const total = (kind: 'new' | 'learning' | 'review'): number => sumBy(decks, (deck) => deck[kind]);
  return { new: total('new'), learning: total('learning'), review: total('review') };
}
