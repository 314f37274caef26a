import { z } from 'zod';
import { read, takes, write } from './action';
import { fields, ignored, labels, numbers, orMissing } from './shapes';

const cardInfo = z.object({
  cardId: z.number(),
  note: z.number(),
  deckName: z.string(),
  modelName: z.string(),
  fields,
  ord: z.number(),
  question: z.string(),
  answer: z.string(),
  css: z.string(),
  factor: z.number(),
  interval: z.number(),
  type: z.number(),
  queue: z.number(),
  due: z.number(),
  reps: z.number(),
  lapses: z.number(),
  left: z.number().optional(),
  mod: z.number().optional(),
  flags: z.number().optional(),
  nextReviews: labels.optional(),
});
export type CardInfo = z.output<typeof cardInfo>;

type Cards = { cards: number[] };

export const cardActions = {
  findCards: read(takes<{ query: string }>(), numbers),
  cardsInfo: read(takes<Cards>(), orMissing(cardInfo)),
  cardsModTime: read(takes<Cards>(), orMissing(z.object({ cardId: z.number(), mod: z.number() }))),
  areSuspended: read(takes<Cards>(), z.array(z.boolean().nullable())),
  getEaseFactors: read(takes<Cards>(), z.array(z.number().nullable())),
  answerCards: write(takes<{ answers: { cardId: number; ease: number }[] }>(), z.array(z.boolean())),
  suspend: write(takes<Cards>(), ignored),
  unsuspend: write(takes<Cards>(), ignored),
  setDueDate: write(takes<Cards & { days: string }>(), ignored),
  forgetCards: write(takes<Cards>(), ignored),
  setSpecificValueOfCard: write(
    takes<{ card: number; keys: string[]; newValues: unknown[]; warning_check?: boolean }>(),
    // A failure arrives as a result, not as an error.
    z.unknown().transform((result) => Array.isArray(result) && result[0] === true),
  ),
};
