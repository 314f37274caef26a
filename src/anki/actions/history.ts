import { z } from 'zod';
import { read, takes, write } from './action';
import { ignored, numbers } from './shapes';

/** `schedule` goes back to the bridge unread. `log` holds the card's rows of the review log, each led by its id. */
const cardSchedule = z.object({ schedule: z.record(z.string(), z.unknown()), log: z.array(numbers) });
export type CardSchedule = z.infer<typeof cardSchedule> & { id: number };

/** Offered by the bridge alone. Null stands for an unknown id. */
export const historyActions = {
  exportNotes: read(takes<{ notes: number[]; path: string }>(), ignored, 'long'),
  cardSchedules: read(takes<{ cards: number[] }>(), z.array(cardSchedule.nullable())),
  restoreSchedules: write(takes<{ cards: CardSchedule[] }>(), z.object({ reviewsLeft: z.number() })),
  fsrsParams: read(takes<{ presetIds: number[] }>(), z.array(numbers.nullable())),
};
