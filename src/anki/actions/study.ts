import { z } from 'zod';
import { read, takes, write } from './action';
import { labels } from './shapes';

const studyQueue = z.object({
  /** Learning cards that wait for a time of day. `due` is in Unix seconds. */
  timed: z.array(z.object({ id: z.number(), due: z.number() })),
  /** All other cards, in order. */
  main: z.array(z.object({ id: z.number(), kind: z.enum(['new', 'learning', 'review']) })),
});
export type StudyQueue = z.output<typeof studyQueue>;

/** Only the bridge has these. */
export const studyActions = {
  studyQueue: read(takes<{ deckId: number }>(), studyQueue, 'large'),
  answerCardTimed: write(takes<{ cardId: number; ease: number; milliseconds: number }>(), z.boolean()),
  nextReviews: read(takes<{ cardId: number }>(), labels),
  cardsMemory: read(
    takes<{ cards: number[] }>(),
    z.record(z.string(), z.object({ stability: z.number(), recall: z.number() })),
  ),
};
