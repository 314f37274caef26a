import type { DeckChoice } from '../../src/features/views/protocol';

export interface DeckRow extends DeckChoice {
  key: string;
  depth: number;
  /** Undefined for a deck with no subdecks. */
  isOpen?: boolean;
}

/** With more decks than this, the tree starts folded. */
const FEW_DECKS = 20;

/** The rows that show, given the decks that the user has folded or unfolded. `decks` has each after its parent. */
export function rowsOf(decks: DeckChoice[], unfolded: Record<string, boolean>): DeckRow[] {
  const keyOf = ({ scope }: DeckChoice): string => `${scope.source}::${scope.deck_name ?? ''}`;
  const parents = new Set(decks.map((deck) => keyOf(deck).replace(/::(?!.*::).*$/s, '')));
  const rows: DeckRow[] = [];
  let folded: string | undefined;
  for (const deck of decks) {
    const key = keyOf(deck);
    if (folded && key.startsWith(`${folded}::`)) continue;
    const isOpen = parents.has(key) ? (unfolded[key] ?? decks.length <= FEW_DECKS) : undefined;
    folded = isOpen === false ? key : undefined;
    rows.push({ ...deck, key, isOpen, depth: (deck.scope.deck_name ?? '').split('::').length - 1 });
  }
  return rows;
}
