import type { AnkiClient } from '../../../anki/client/anki-client';
import { allOf, cardIds } from '../../../anki/search';
import { count } from '../../../toolkit';
import { temporaryDeckName } from '../temporary-decks';
import { edits, type Kind, partsNamed, valuesNamed } from '../things';

/** The cards that match a search. Anki makes cards when a field or template is edited, and never removes them. */
export function generatedCards(anki: AnkiClient): Kind<string> {
  return {
    async read(queries) {
      const found = await Promise.all(queries.map((query) => anki.call('findCards', { query })));
      return found.map((cards) =>
        partsNamed(
          'card',
          cards.map((card) => [String(card), true]),
        ),
      );
    },

    async restore(steps, restoring) {
      const surplus = edits(steps)
        .flatMap(({ written }) => valuesNamed('card', written))
        .map(([card]) => Number(card));
      const cards = await removable(anki, surplus);
      if (cards.length < surplus.length) {
        restoring.warn(
          `Kept ${count(surplus.length - cards.length, 'card')} that the change had generated, being studied or a note's last. Anki's Tools > Empty Cards removes blank ones.`,
        );
      }
      if (cards.length === 0) return;
      // No action deletes a card, but deleting its deck does.
      const deck = temporaryDeckName();
      await Promise.all([
        anki.call('changeDeck', { cards, deck }),
        anki.call('deleteDecks', { decks: [deck], cardsToo: true }),
      ]);
    },
  };
}

/** Those that were never studied, and whose note has another card to live on. */
async function removable(anki: AnkiClient, cards: number[]): Promise<number[]> {
  const [unstudied, noteIds] = await Promise.all([
    anki.call('findCards', { query: allOf(cardIds(cards), 'is:new', 'prop:reps=0') }),
    anki.call('findNotes', { query: cardIds(cards) }),
  ]);
  const candidates = new Set(unstudied);
  const notes = await anki.call('notesInfo', { notes: noteIds });
  return notes.flatMap((note) => {
    const going = note?.cards.filter((card) => candidates.has(card)) ?? [];
    return going.length === note?.cards.length ? [] : going;
  });
}
