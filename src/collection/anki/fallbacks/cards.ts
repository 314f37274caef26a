import { groupBy } from 'es-toolkit';
import { allDecks, type Deck } from '../../decks';
import { setCardValues } from '../../lookup';
import { findAgain } from '../../names';
import { onRefusal } from '../../refusal';
import { allOf, cardIds, inDecks } from '../../search';
import type { Fallbacks } from '../actions/vocabulary';

export const cardFallbacks: Fallbacks = {
  async findDeck(anki, { name }) {
    const [decks, asNamed] = await Promise.all([allDecks(anki), anki.call('getDeckConfig', { deck: name })]);
    const deck = findAgain({ name }, decks);
    if (!deck) return null;
    // The old AnkiConnect finds a deck's options only under its exact name.
    const config = asNamed || (await anki.call('getDeckConfig', { deck: deck.name }));
    return { ...deck, isFiltered: config && config.dyn };
  },

  async homeDecks(anki, { cards }) {
    const [decks, existing, lent, attempt] = await Promise.all([
      allDecks(anki),
      anki.call('findCards', { query: cardIds(cards) }),
      anki.call('findCards', { query: allOf(cardIds(cards), 'deck:filtered') }),
      // An unknown card fails this on newer releases, and is put in Default by older ones.
      anki.call('getDecks', { cards }).catch(onRefusal('notFound', () => undefined)),
    ]);
    const byDeck = attempt ?? (await anki.call('getDecks', { cards: existing }));
    const shownIn = new Map(decks.flatMap((deck) => (byDeck[deck.name] ?? []).map((id) => [id, deck])));

    // A search by deck id also finds the cards that the deck has lent out.
    const lentBy = new Map<number, Deck>();
    await Promise.all(
      (lent.length > 0 ? decks : []).map(async (deck) => {
        const found = await anki.call('findCards', { query: allOf(cardIds(lent), inDecks([deck])) });
        for (const id of found) if (shownIn.get(id) !== deck) lentBy.set(id, deck);
      }),
    );
    const known = new Set(existing);
    return cards.map((id) => {
      const deck = lentBy.get(id) ?? shownIn.get(id);
      return deck && known.has(id) ? { deck, isLent: lentBy.has(id) } : null;
    });
  },

  async timesAnswered(anki, { cards }) {
    const log = await anki.call('getReviewsOfCards', { cards });
    return cards.map((card) => log[card]?.filter(({ ease }) => ease > 0).length ?? 0);
  },

  /** Issues its calls at once, so that they share the request of the import before them. */
  async placeCards(anki, { cards }) {
    await Promise.all([
      ...cards
        .filter(({ isNew, flags }) => !isNew || flags > 0)
        .map(({ id, due, flags }) => setCardValues(anki, id, { due, flags })),
      ...Object.entries(groupBy(cards, ({ deck }) => deck)).map(([deck, its]) =>
        anki.call('changeDeck', { cards: its.map(({ id }) => id), deck }),
      ),
    ]);
  },

  async setFlag(anki, { cards, flag }) {
    await Promise.all(cards.map((card) => setCardValues(anki, card, { flags: flag })));
  },
};
