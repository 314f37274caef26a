import { z } from 'zod';
import { read, takes, write } from './action';
import { type Cards, deck, fields, ignored, labels, numbers, orMissing } from './shapes';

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
  left: z.number(),
  mod: z.number(),
  flags: z.number(),
  nextReviews: labels.optional(),
});
export type CardInfo = z.output<typeof cardInfo>;

/** The values of a card's `type`. */
export const CARD_TYPE = { new: 0, learning: 1, review: 2, relearning: 3 } as const;

/** The values of a card's `queue`. */
export const QUEUE = {
  buriedByHand: -3,
  buriedAsSibling: -2,
  suspended: -1,
  new: 0,
  learning: 1,
  review: 2,
  dayLearning: 3,
  preview: 4,
} as const;

/** A `due` above this is a time in seconds, and any other a day. */
export const FIRST_TIMESTAMP = 1_000_000_000;
/** Anki's default ease, in permille. */
export const STARTING_EASE = 2500;

export const cardActions = {
  findCards: read(takes<{ query: string }>(), numbers),
  cardsInfo: read(takes<Cards>(), orMissing(cardInfo)),
  areSuspended: read(takes<Cards>(), z.array(z.boolean().nullable())),
  /** Each card's own deck, even while it is lent to a filtered deck. Null stands for an unknown id. */
  homeDecks: read(takes<Cards>(), z.array(z.object({ deck, isLent: z.boolean() }).nullable())),
  suspend: write(takes<Cards>(), ignored),
  unsuspend: write(takes<Cards>(), ignored),
  burialStates: read(takes<Cards>(), z.object({ buried: numbers, active: numbers, suspended: numbers })),
  buryCards: write(takes<Cards & { unbury: boolean }>(), ignored),
  setFlag: write(takes<Cards & { flag: number }>(), ignored),
  /** Their notes must have other cards. */
  deleteCards: write(takes<Cards>(), ignored),
  setSpecificValueOfCard: write(
    takes<{ card: number; keys: string[]; newValues: unknown[]; warning_check?: boolean }>(),
    // A failure arrives as a result, not as an error.
    z.unknown().transform((result) => Array.isArray(result) && result[0] === true),
  ),
};

export const LEAVES_FILTERED_DECK =
  'An undo returns cards to their own deck, not to a filtered deck that had borrowed them.';
