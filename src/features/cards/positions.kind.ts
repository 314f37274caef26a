import { AnkiClient, cardIds } from '../../anki';
import { defineKind, edits, withStates } from '../../journal';

/** A new card's place in the queue. A card that has been studied since has none, and is left as it is. */
export const queuePositions = defineKind<AnkiClient, number, { position: number | null }>({
  ...{ name: 'positions', noun: 'card', place: AnkiClient, stage: 'schedules' },

  async read(anki, keys) {
    const facts = await anki.call('cardFacts', { query: cardIds(keys) });
    const states = new Map(facts.map((card) => [card.id, { position: card.position }]));
    return keys.map((key) => states.get(key) ?? null);
  },

  align: (thing, current) => (current.position === null ? withStates(thing, () => current) : thing),

  restore: (anki, steps) =>
    anki.call('setPositions', {
      positions: edits(steps).flatMap(({ key, target }): [number, number][] =>
        target.position === null ? [] : [[key, target.position]],
      ),
    }),
});
