import { AnkiClient, type DueMove } from '../../anki';
import { defineKind, edits } from '../../journal';

/** The day on which a review card is due at home. Burying, suspending or lending it since changes nothing here. */
export const dueDays = defineKind<AnkiClient, number, { due: number | null }>({
  ...{ name: 'due days', noun: 'card', place: AnkiClient, stage: 'schedules' },

  read: (anki, cards) => anki.call('dueDays', { cards }),

  async restore(anki, steps) {
    const moves = edits(steps).flatMap(({ key, current, target }): DueMove[] =>
      current.due === null || target.due === null ? [] : [[key, current.due, target.due]],
    );
    await anki.call('setDueDays', { moves });
  },
});
