import { difference } from 'es-toolkit';
import { allDecks, type Collection, type Deck, DEFAULT_DECK_ID, lookIfLost } from '../../collection';
import type { Change } from '../../journal';
import { quoteAll } from '../../toolkit';
import { deckSettings } from './deck-settings.kind';

/** Removes decks that should be empty by now. One that has gained a card or a subdeck is kept, and named. */
export async function removeDecks<T extends Deck>(
  collection: Collection,
  decks: T[],
  change: Change,
): Promise<{ kept: T[]; notice?: string }> {
  const ids = decks.map(({ id }) => id);
  const standing = async (): Promise<number[]> =>
    (await allDecks(collection)).flatMap(({ id }) => (id === DEFAULT_DECK_ID ? [] : id));
  const present = await standing();
  // Some may have gone with their notes. Anki keeps its default deck, but resets it.
  const going = ids.filter((id) => id === DEFAULT_DECK_ID || present.includes(id));
  await change.step(deckSettings.of(going), (some) =>
    lookIfLost(collection.call('removeEmptyDecks', { decks: some }), async () => {
      return difference(some, await standing()).length > 0;
    }),
  );
  const left = await standing();
  const kept = decks.filter(({ id }) => left.includes(id));
  if (kept.length === 0) return { kept };
  const names = quoteAll(kept.map(({ name }) => name));
  return {
    kept,
    notice: `Kept the deck ${names}, which still has cards or subdecks, or has just been changed.`,
  };
}
