import { z } from 'zod';
import { InputError, UnavailableError } from '../../errors';
import { quote } from '../../toolkit';

export const RATINGS = ['again', 'hard', 'good', 'easy'] as const;
export type Rating = (typeof RATINGS)[number];
export type Grade = 1 | 2 | 3 | 4;

export const STATE = { learning: 1, review: 2, relearning: 3 } as const;
export type Phase = 'new' | keyof typeof STATE;

const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));
const scheduleSchema = z.object({
  state: z.enum(STATE),
  step: z.int().nonnegative().nullable(),
  stability: z.number().positive().nullable(),
  difficulty: z.number().min(1).max(10).nullable(),
  due: time,
  last_review: time.nullable(),
});

/** A card's FSRS state, with srs-mcp's keys. A new card is learning, with no stability yet. */
export type Schedule = z.infer<typeof scheduleSchema>;

export function newSchedule(now: Date): Schedule {
  return {
    state: STATE.learning,
    step: 0,
    stability: null,
    difficulty: null,
    due: timestamp(now),
    last_review: null,
  };
}

export function scheduleOf(card: { card_id: number; fsrs: string }): Schedule {
  try {
    return scheduleSchema.parse(JSON.parse(card.fsrs));
  } catch {
    throw new UnavailableError(
      `The schedule of card ${card.card_id} is damaged (${quote(card.fsrs)}). ` +
        'Suspend or delete the card, and add it again.',
    );
  }
}

/** The two columns that hold a schedule. */
export function scheduleColumns(cardId: number, schedule: Schedule): { fsrs: string; due: string } {
  const due = timestamp(new Date(schedule.due));
  const last_review = schedule.last_review && timestamp(new Date(schedule.last_review));
  const checked = scheduleSchema.parse({ ...schedule, due, last_review });
  return { fsrs: JSON.stringify({ card_id: cardId, ...checked }), due };
}

export function phaseOf(schedule: Schedule): Phase {
  if (schedule.stability === null) return 'new';
  if (schedule.state === STATE.review) return 'review';
  return schedule.state === STATE.learning ? 'learning' : 'relearning';
}

/** Python's form of a UTC time. Times are compared as text, so every writer must use the same one. */
export function timestamp(date: Date, microsecondsLater = 0): string {
  const iso = new Date(date.getTime() + Math.floor(microsecondsLater / 1000)).toISOString();
  const rest = String(microsecondsLater % 1000).padStart(3, '0');
  return iso.replace('Z', `${rest}+00:00`).replace('.000000', '');
}

/** Local midnight, so many days from today. */
export function dayStart(now: Date, days: number): number {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + days).getTime();
}

/** Reads a rating given as a word or a digit. */
export function gradeOf(rating: string): Grade {
  const text = rating.trim().toLowerCase();
  const index = RATINGS.findIndex((word, i) => text === word || text === String(i + 1));
  if (index < 0) {
    throw new InputError(`${quote(rating)} is not a rating. Use ${RATINGS.join(', ')}, or 1 to 4.`);
  }
  return (index + 1) as Grade;
}
