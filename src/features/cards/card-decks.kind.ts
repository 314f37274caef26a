import { groupBy } from 'es-toolkit';
import { type Deck, findAgain, LEAVES_FILTERED_DECK } from '../../collection';
import { defineKind, edits, keysOf, withStates } from '../../journal';
import { quote } from '../../toolkit';
import { homeAgain } from '../decks';

/** The deck that a card belongs to. */
export const cardDecks = defineKind<number, { deck: Deck }>({
  ...{ name: 'cardDecks', noun: 'card', stage: 'cards' },

  async read(collection, cards, backup) {
    const homes = await collection.call('homeDecks', { cards });
    if (homes.some((home) => home?.isLent)) backup?.warn(LEAVES_FILTERED_DECK);
    return homes.map((home) => home && { deck: home.deck });
  },

  align: (thing, current) =>
    withStates(thing, (state) => (findAgain(state.deck, [current.deck]) ? current : state)),

  async restore(collection, steps, restoring) {
    for (const group of Object.values(groupBy(edits(steps), ({ target }) => JSON.stringify(target.deck)))) {
      const deck = group[0] && (await homeAgain(collection, group[0].target.deck));
      if (deck) await collection.call('changeDeck', { cards: keysOf(group), deck: deck.name });
      else restoring.warn(`${quote(group[0]?.target.deck.name)} is now a filtered deck.`);
    }
  },
});
