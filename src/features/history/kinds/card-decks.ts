import type { AnkiClient } from '../../../anki/client/anki-client';
import { homeDecks } from '../../../anki/home-decks';
import { quote } from '../../../toolkit';
import { groupBy, keysOf } from '../lists';
import { edits, type Kind } from '../things';

/** The deck that a card belongs to. */
export function cardDecks(anki: AnkiClient): Kind<number, { deck: string }> {
  return {
    noun: 'card',

    async read(ids, backup) {
      const { homes, lent } = await homeDecks(anki, ids);
      if (lent.length > 0) backup?.warn(LEAVES_FILTERED_DECK);
      return ids.map((id) => {
        const deck = homes.get(id);
        return deck === undefined ? null : { deck };
      });
    },

    async restore(steps, restoring) {
      for (const [deck, group] of groupBy(edits(steps), ({ target }) => target.deck)) {
        if (await isFiltered(anki, deck)) restoring.warn(`${quote(deck)} is now a filtered deck.`);
        else await anki.call('changeDeck', { cards: keysOf(group), deck });
      }
    },
  };
}

export const LEAVES_FILTERED_DECK =
  'An undo returns cards to their own deck, not to a filtered deck that had borrowed them.';

export async function isFiltered(anki: AnkiClient, deck: string): Promise<boolean> {
  const config = await anki.call('getDeckConfig', { deck });
  return config !== false && config.dyn;
}
