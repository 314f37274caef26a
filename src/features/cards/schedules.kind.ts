import type { CardSchedule, CardValues } from '../../collection';
import {
  type DefinedKind,
  defineKind,
  type Edit,
  edits,
  type Parts,
  partsNamed,
  valuesNamed,
  withStates,
} from '../../journal';

type State = Parts & Pick<CardSchedule, 'schedule' | 'details'>;

const NEW_CARD = 0;

/** When a card is due, and why. Its `schedule` has one shape; `details` and reviews are there if the link shows them. */
function scheduleKind(name: string, erases: 'due' | 'memory'): DefinedKind<number, State, CardValues> {
  return defineKind<number, State, CardValues>({
    ...{ name, noun: 'card', stage: 'schedules', isEntangled: true },

    async read(collection, ids, backup) {
      const cards = await collection.call('cardSchedules', { cards: ids, backup: backup && erases });
      return cards.map((card, i) => {
        if (!card) return null;
        const { schedule, details, log = [], salvaged, inexact = [] } = card;
        if (salvaged) backup?.keep(ids[i] ?? 0, salvaged);
        for (const text of inexact) backup?.warn(text);
        const reviews = partsNamed(
          'review',
          log.map((row) => [row[0] ?? 0, row]),
        );
        return { schedule, ...(details && { details }), ...reviews };
      });
    },

    /** What this link cannot show is not compared, but is still restored as far as can be. */
    align(thing, current) {
      if (current.details) return thing;
      const kept = { ...thing.before?.details, ...thing.kept };
      return { ...withStates(thing, ({ schedule }) => ({ schedule })), kept };
    },

    async restore(collection, steps, restoring) {
      const { reviewsLeft, untouched, shortfall } = await collection.call('restoreSchedules', {
        cards: edits(steps).map(targetOf),
      });
      if (shortfall) restoring.warn(shortfall);
      if (untouched) restoring.postpone();
      if (reviewsLeft > 0)
        restoring.warn("Its entries in Anki's review log stay, because they have been synced.");
    },
  });
}

/** Cards that are rated or given a due date. */
export const schedules = scheduleKind('schedules', 'due');
/** Cards that are made new again, and so lose their FSRS memory too. */
export const resets = scheduleKind('resets', 'memory');

function targetOf({
  key,
  target,
  written,
  kept,
}: Edit<number, State, CardValues>): CardSchedule & { id: number } {
  // Something is kept only where the details could not be read. A new card's `due` is its place in the queue,
  // which Anki notes down for as long as the card is not new.
  const wasNew = written.schedule?.type === NEW_CARD && { original_position: written.schedule.due };
  const position = target.schedule.type === NEW_CARD ? { original_position: null } : wasNew;
  return {
    id: key,
    schedule: target.schedule,
    details: { ...target.details, ...(kept && written.schedule && position), ...kept },
    log: valuesNamed<number[]>('review', target).map(([, row]) => row),
  };
}
