import type { AnkiClient } from './client/anki-client';
import { onAnkiError } from './client/anki-error';
import { allOf, cardIds, inDecks } from './search';

/** The own deck of each card that exists, even while it is lent to a filtered deck. */
export async function homeDecks(
  anki: AnkiClient,
  ids: number[],
): Promise<{ homes: Map<number, string>; lent: number[] }> {
  const [existing, lent, attempt] = await Promise.all([
    anki.call('findCards', { query: cardIds(ids) }),
    anki.call('findCards', { query: allOf(cardIds(ids), 'deck:filtered') }),
    // An unknown card fails this on newer add-ons, and is put in Default by older ones.
    anki.call('getDecks', { cards: ids }).catch(onAnkiError('notFound', () => undefined)),
  ]);
  const byDeck = attempt ?? (await anki.call('getDecks', { cards: existing }));
  const shownIn = new Map(
    Object.entries(byDeck).flatMap(([deck, cards]) => cards.map((id) => [id, deck] as const)),
  );
  const homes = new Map(existing.map((id) => [id, shownIn.get(id) ?? '']));
  if (lent.length === 0) return { homes, lent };

  // A search by deck id also finds the cards that the deck has lent out.
  const decks = Object.entries(await anki.call('deckNamesAndIds'));
  await Promise.all(
    decks.map(async ([name, id]) => {
      const cards = await anki.call('findCards', { query: allOf(cardIds(lent), inDecks([{ id }])) });
      for (const card of cards) if (shownIn.get(card) !== name) homes.set(card, name);
    }),
  );
  return { homes, lent };
}
