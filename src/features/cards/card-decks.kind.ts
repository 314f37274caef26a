import { groupBy } from 'es-toolkit';
import { AnkiClient, type Deck, findAgain, LEAVES_FILTERED_DECK } from '../../anki';
import { defineKind, edits, keysOf, withStates } from '../../journal';
import { quote } from '../../toolkit';
import { homeAgain } from '../decks';

/** The deck that a card belongs to. */
export const cardDecks = defineKind<AnkiClient, number, { deck: Deck }>({
  ...{ name: 'cardDecks', noun: 'card', place: AnkiClient, stage: 'cards' },

  async read(anki, cards, backup) {
    const homes = await anki.call('homeDecks', { cards });
    if (homes.some((home) => home?.isLent)) backup?.warn(LEAVES_FILTERED_DECK);
    return homes.map((home) => home && { deck: home.deck });
  },

  align: (thing, current) =>
    withStates(thing, (state) => (findAgain(state.deck, [current.deck]) ? current : state)),

  async restore(anki, steps, restoring) {
    for (const group of Object.values(groupBy(edits(steps), ({ target }) => JSON.stringify(target.deck)))) {
      const deck = group[0] && (await homeAgain(anki, group[0].target.deck));
      if (deck) await anki.call('changeDeck', { cards: keysOf(group), deck: deck.name });
      else restoring.warn(`${quote(group[0]?.target.deck.name)} is now a filtered deck.`);
    }
  },
});
