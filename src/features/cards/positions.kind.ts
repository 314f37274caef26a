import { cardIds } from '../../collection';
import { defineKind, edits, withStates } from '../../journal';

/** A new card's place in the queue. A card that has been studied since has none, and is left as it is. */
export const queuePositions = defineKind<number, { position: number | null }>({
  ...{ name: 'positions', noun: 'card', stage: 'schedules' },

  async read(collection, keys) {
    const facts = await collection.call('cardFacts', { query: cardIds(keys) });
    const states = new Map(facts.map((card) => [card.id, { position: card.position }]));
    return keys.map((key) => states.get(key) ?? null);
  },

  align: (thing, current) => (current.position === null ? withStates(thing, () => current) : thing),

  restore: (collection, steps) =>
    collection.call('setPositions', {
      positions: edits(steps).flatMap(({ key, target }): [number, number][] =>
        target.position === null ? [] : [[key, target.position]],
      ),
    }),
});
