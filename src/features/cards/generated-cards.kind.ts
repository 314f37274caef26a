import { difference } from 'es-toolkit';
import { allOf, Collection, cardIds } from '../../collection';
import { isEmptyCard } from '../../content/reviewer';
import { defineKind, edits, membersNamed, type Parts, valuesNamed } from '../../journal';
import { count } from '../../toolkit';

/** The cards that match a search. Anki makes cards when a field or template is edited, and never removes them. */
export const generatedCards = defineKind<string, Parts>({
  ...{ name: 'generatedCards', stage: 'cards', mayRestoreInPart: true },

  async read(collection, queries) {
    const found = await Promise.all(queries.map((query) => collection.call('findCards', { query })));
    return found.map((cards) => membersNamed('card', cards));
  },

  async restore(collection, steps, restoring) {
    const generated = edits(steps).flatMap(({ written }) => cardsIn(written));
    const older = new Set(edits(steps).flatMap(({ target }) => cardsIn(target)));
    // Those of a template that this undo has removed are gone already.
    const present = await collection.call('findCards', { query: cardIds(generated) });
    // Where an edit stays, so does the card that shows it.
    const surplus = restoring.isPartial ? await blankAmong(collection, present) : present;
    const spare = await withOlderSibling(collection, surplus, older);
    const removed = await deleteFound(collection, () => neverStudied(collection, spare));
    if (removed.length < surplus.length) {
      restoring.warn(
        `Kept ${count(surplus.length - removed.length, 'card')} that the change had generated, being studied or a note's last. Anki's Tools > Empty Cards removes blank ones.`,
      );
    }
  },
});

/** Deletes the cards that `look` finds, as long as it would find the same, and gives them. */
export function deleteFound(collection: Collection, look: () => Promise<number[]>): Promise<number[]> {
  return collection.lookAndWrite(look, async (cards) => {
    if (cards.length > 0) await collection.call('deleteCards', { cards });
    return cards;
  });
}

const cardsIn = (state: Parts): number[] => valuesNamed('card', state).map(([card]) => Number(card));

async function blankAmong(collection: Collection, cards: number[]): Promise<number[]> {
  const found = await collection.call('cardsInfo', { cards });
  return found.flatMap((card) => (card && isEmptyCard(card) ? card.cardId : []));
}

/** Any other belongs to a note that was added since, or is all that its note has to live on. */
async function withOlderSibling(
  collection: Collection,
  cards: number[],
  older: Set<number>,
): Promise<number[]> {
  const notes = await collection.call('notesInfo', {
    notes: await collection.call('findNotes', { query: cardIds(cards) }),
  });
  const alone = notes.flatMap((note) =>
    note?.cards.some((card) => older.has(card)) ? [] : (note?.cards ?? []),
  );
  return difference(cards, alone);
}

async function neverStudied(collection: Collection, cards: number[]): Promise<number[]> {
  const [unscheduled, log] = await Promise.all([
    collection.call('findCards', { query: allOf(cardIds(cards), 'is:new', 'prop:reps=0') }),
    collection.call('getReviewsOfCards', { cards }),
  ]);
  return unscheduled.filter((card) => !log[card]?.some(({ ease }) => ease > 0));
}
