import { allOf, AnkiClient, cardIds } from '../../anki';
import { defineKind, edits, membersNamed, type Parts, valuesNamed } from '../../journal';
import { count } from '../../toolkit';

/** The cards that match a search. Anki makes cards when a field or template is edited, and never removes them. */
export const generatedCards = defineKind<AnkiClient, string, Parts>({
  ...{ name: 'generatedCards', place: AnkiClient, stage: 'cards' },

  async read(anki, queries) {
    const found = await Promise.all(queries.map((query) => anki.call('findCards', { query })));
    return found.map((cards) => membersNamed('card', cards));
  },

  async restore(anki, steps, restoring) {
    const generated = edits(steps)
      .flatMap(({ written }) => valuesNamed('card', written))
      .map(([card]) => Number(card));
    // Those of a template that this undo has removed are gone already.
    const surplus = await anki.call('findCards', { query: cardIds(generated) });
    const cards = await removable(anki, surplus);
    if (cards.length < surplus.length) {
      restoring.warn(
        `Kept ${count(surplus.length - cards.length, 'card')} that the change had generated, being studied or a note's last. Anki's Tools > Empty Cards removes blank ones.`,
      );
    }
    if (cards.length > 0) await anki.call('deleteCards', { cards });
  },
});

/** Those that were never studied, and whose note has another card to live on. */
async function removable(anki: AnkiClient, cards: number[]): Promise<number[]> {
  const [unscheduled, noteIds, log] = await Promise.all([
    anki.call('findCards', { query: allOf(cardIds(cards), 'is:new', 'prop:reps=0') }),
    anki.call('findNotes', { query: cardIds(cards) }),
    anki.call('getReviewsOfCards', { cards }),
  ]);
  const candidates = new Set(unscheduled.filter((card) => !log[card]?.some(({ ease }) => ease > 0)));
  const notes = await anki.call('notesInfo', { notes: noteIds });
  return notes.flatMap((note) => {
    const going = note?.cards.filter((card) => candidates.has(card)) ?? [];
    return going.length === note?.cards.length ? [] : going;
  });
}
