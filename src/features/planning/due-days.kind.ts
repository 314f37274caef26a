import type { DueMove } from '../../collection';
import { defineKind, edits } from '../../journal';

/** A review card's interval, and the day on which it is due at home. Burying, suspending or lending it changes neither. */
export const dueDays = defineKind<number, { due: number | null; interval: number }>({
  ...{ name: 'due days', noun: 'card', stage: 'schedules' },

  read: (collection, cards) => collection.call('dueDays', { cards }),

  async restore(collection, steps) {
    const moves = edits(steps).flatMap(({ key, current, target }): DueMove[] => {
      if (current.due === null || target.due === null) return [];
      return [[key, current.due, target.due, target.interval === current.interval ? null : target.interval]];
    });
    await collection.call('setDueDays', { moves });
  },
});
