import { z } from 'zod';
import { ADDS, LARGE, read, takes, write } from './action';
import { deck, ignored, numbers, strings } from './shapes';

const deckStats = z.object({
  deck_id: z.number(),
  name: z.string(),
  new_count: z.number(),
  learn_count: z.number(),
  review_count: z.number(),
  total_in_deck: z.number(),
});
export type DeckStats = z.output<typeof deckStats>;

export const deckActions = {
  deckNames: read(takes(), strings),
  /** By its name in any case. */
  findDeck: read(takes<{ name: string }>(), deck.extend({ isFiltered: z.boolean() }).nullable()),
  deckNamesAndIds: read(takes(), z.record(z.string(), z.number())),
  /** Creates any deck that it does not find, so pass only names that Anki gave. */
  getDeckStats: read(takes<{ decks: string[] }>(), z.record(z.string(), deckStats)),
  getDecks: read(takes<{ cards: number[] }>(), z.record(z.string(), numbers)),
  createDeck: write(takes<{ deck: string }>(), z.number(), ADDS),
  changeDeck: write(takes<{ cards: number[]; deck: string }>(), ignored),
  /** Gives those that it removed. A deck stays while it is home to a card, or has a subdeck that stays. */
  removeEmptyDecks: write(takes<{ decks: number[] }>(), numbers, LARGE),
  /** With whatever they hold by then. For a user's deck, take `removeEmptyDecks`. */
  deleteDecks: write(takes<{ decks: string[]; cardsToo: true }>(), ignored),
};
