import { AnkiClient, type DueMove } from '../../anki';
import { defineKind, edits } from '../../journal';

/** A review card's interval, and the day on which it is due at home. Burying, suspending or lending it changes neither. */
export const dueDays = defineKind<AnkiClient, number, { due: number | null; interval: number }>({
  ...{ name: 'due days', noun: 'card', place: AnkiClient, stage: 'schedules' },

  read: (anki, cards) => anki.call('dueDays', { cards }),

  async restore(anki, steps) {
    const moves = edits(steps).flatMap(({ key, current, target }): DueMove[] => {
      if (current.due === null || target.due === null) return [];
      return [[key, current.due, target.due, target.interval === current.interval ? null : target.interval]];
    });
    await anki.call('setDueDays', { moves });
  },
});
