import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { CARD_TYPE, QUEUE, STARTING_EASE } from '../actions/cards';
import { DAY_MS, dayOf, HOUR_MS } from '../days';
import type { Card, PlainCard } from './tables';

// A card's schedule in FSRS's terms, as srs-mcp keeps it, and in Anki's.

export type Grade = 1 | 2 | 3 | 4;

/** Anki's types of card have the same numbers. */
export const STATE = { learning: 1, review: 2, relearning: 3 } as const;

export const timeText = z.string().refine((text) => !Number.isNaN(Date.parse(text)));

const scheduleSchema = z.object({
  state: z.enum(STATE),
  step: z.int().nonnegative().nullable(),
  stability: z.number().positive().nullable(),
  difficulty: z.number().min(1).max(10).nullable(),
  due: timeText,
  last_review: timeText.nullable(),
});

/** With srs-mcp's keys. A new card is learning, with no stability yet. */
export type Schedule = z.infer<typeof scheduleSchema>;

/** In minutes. */
export interface Steps {
  learning: number[];
  relearning: number[];
}

/** srs-mcp has no others. */
export const USUAL_STEPS: Steps = { learning: [1, 10], relearning: [10] };

export function newSchedule(due: string): Schedule {
  return { state: STATE.learning, step: 0, stability: null, difficulty: null, due, last_review: null };
}

/** What a row of `cards` says, to the millisecond. A card whose schedule is damaged starts again. */
export function scheduleIn({ fsrs, due }: Pick<PlainCard, 'fsrs' | 'due'>): Schedule {
  const [, schedule] = attempt(() => scheduleSchema.parse(JSON.parse(fsrs)));
  const { last_review, ...rest } = schedule ?? newSchedule(timestamp(new Date(0)));
  return {
    ...rest,
    // srs-mcp goes by the column.
    due: Number.isNaN(Date.parse(due)) ? rest.due : due,
    last_review: last_review && timestamp(new Date(last_review)),
  };
}

export function fsrsColumn(card_id: number, schedule: Schedule): string {
  const { state, step, stability, difficulty, due, last_review } = schedule;
  return JSON.stringify({ card_id, state, step, stability, difficulty, due, last_review });
}

export function scheduleOf(card: Card, steps = USUAL_STEPS): Schedule {
  const { type, stability, difficulty, due_time: due, reviewed } = card;
  if (type === CARD_TYPE.new) return newSchedule(due);
  const state = type as Schedule['state'];
  // Anki keeps the steps that are left in the last three digits.
  const step = state === STATE.review ? null : Math.max(0, stepsIn(state, steps).length - (card.left % 1000));
  return {
    state,
    step,
    stability,
    difficulty,
    due,
    last_review: reviewed === null ? null : timestamp(new Date(reviewed)),
  };
}

/** A card that is suspended or buried stays so. */
export function withSchedule(card: Card, schedule: Schedule, steps = USUAL_STEPS): Card {
  const { state, step, stability, difficulty, due: due_time, last_review } = schedule;
  const position = card.type === CARD_TYPE.new ? card.due : card.position;
  if (stability === null || difficulty === null) return { ...asNew(card, position ?? 0), due_time };

  const [dueAt, reviewed] = [Date.parse(due_time), last_review === null ? null : Date.parse(last_review)];
  const isReview = state === STATE.review;
  const days = isReview && reviewed !== null ? (dueAt - reviewed) / DAY_MS : stability;
  return {
    ...card,
    stability,
    difficulty,
    position,
    due_time,
    reviewed,
    type: state,
    queue: card.queue < 0 ? card.queue : queueOf(state),
    due: isReview ? dayOf(dueAt, 0) : Math.floor(dueAt / 1000),
    ivl: state === STATE.learning ? 0 : Math.max(1, Math.round(days)),
    factor: card.factor || STARTING_EASE,
    lapses: card.lapses + Number(card.type === STATE.review && state === STATE.relearning),
    left: isReview ? 0 : Math.max(1, stepsIn(state, steps).length - (step ?? 0)),
  };
}

export function asNew(card: Card, due: number): Card {
  const unlearnt = {
    ivl: 0,
    factor: 0,
    left: 0,
    stability: null,
    difficulty: null,
    position: null,
    reviewed: null,
  };
  return { ...card, ...unlearnt, type: CARD_TYPE.new, queue: Math.min(card.queue, QUEUE.new), due };
}

export const stepsIn = (state: Schedule['state'], steps: Steps): number[] =>
  state === STATE.learning ? steps.learning : steps.relearning;

/** Every step is due at a time, however long it is, so no card is in Anki's queue for steps of days. */
export const queueOf = (type: number): number => (type === STATE.relearning ? QUEUE.learning : type);

/** Neither suspended nor buried. */
export const woken = (card: Card): Card => ({ ...card, queue: queueOf(card.type) });

/** Python's form of a UTC time. Times are compared as text, so every writer must use the same one. */
export function timestamp(date: Date, microsecondsLater = 0): string {
  const iso = new Date(date.getTime() + Math.floor(microsecondsLater / 1000)).toISOString();
  const rest = String(microsecondsLater % 1000).padStart(3, '0');
  return iso.replace('Z', `${rest}+00:00`).replace('.000000', '');
}

/** The same time of day, so many days later. */
export function daysLater(time: Date, days: number): Date {
  const later = new Date(time);
  later.setDate(time.getDate() + days);
  return later;
}

/** An interval as the log has it: days when positive, and seconds when negative. */
export function loggedInterval(seconds: number): number {
  const days = Math.round((seconds * 1000) / DAY_MS);
  // A day is an hour shorter when the clocks go forward.
  return seconds * 1000 >= DAY_MS - HOUR_MS ? days : 0 - Math.round(seconds);
}

/** With FSRS, Anki logs the difficulty as 100 to 1100 in the place of the ease. */
export const loggedDifficulty = (difficulty: number | null): number =>
  difficulty === null ? 0 : Math.round(((difficulty - 1) / 9 + 0.1) * 1000);
