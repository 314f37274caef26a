import type { DeckCounts } from '../../../deck-counts';
import { parentName } from '../../../decks';

/** How many more cards of one kind each deck of a tree may give. A card counts against its parents too. */
export class Limits {
  private readonly chains = new Map<number, { left: number }[]>();

  /** `tree` lists parents before their children. */
  constructor(tree: DeckCounts[], limitOf: (deck: DeckCounts) => number) {
    const idOf = new Map(tree.map(({ deck }) => [deck.name, deck.id]));
    for (const counts of tree) {
      const parents = this.chains.get(idOf.get(parentName(counts.deck.name) ?? '') ?? 0) ?? [];
      this.chains.set(counts.deck.id, [...parents, { left: limitOf(counts) }]);
    }
  }

  roomIn(deckId: number): number {
    const chain = this.chains.get(deckId);
    return chain ? Math.min(...chain.map(({ left }) => left)) : 0;
  }

  /** Uses up room for as many of `count` cards as fit, and says whether any did. */
  take(deckId: number, count = 1): boolean {
    const taken = Math.min(count, this.roomIn(deckId));
    if (taken <= 0) return false;
    for (const limit of this.chains.get(deckId) ?? []) limit.left -= taken;
    return true;
  }
}
