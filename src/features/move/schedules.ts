import { type CardInfo, type CardRow, DAY_MS, dayOf, dayStart, QUEUE } from '../../anki';
import { loadScheduler, newSchedule, scheduleOf, STATE, timestamp } from '../store';
import type { Review, Schedule, WholeCard } from '../store';

export interface Memory {
  stability: number;
  difficulty: number;
}

/** Now, today in Anki's count of days, and the hour at which that count moves on. */
export interface Clock {
  now: Date;
  today: number;
  rollover: number;
}

type AnkiValues = Pick<CardRow, 'type' | 'queue' | 'due' | 'ivl' | 'factor' | 'reps' | 'lapses' | 'left'> & {
  memory_state: Memory;
  last_review_time: number;
};

/** What is read of an Anki card's schedule. */
type Scheduled = Pick<CardInfo, 'type' | 'due' | 'interval' | 'left'>;

const NEW = 0;
const STARTING_EASE = 2500;
const LEARNING_STEPS = 2;
const MIDDLING_DIFFICULTY = 5;
// A `due` above this is a time in seconds, and any other a day.
const EARLIEST_TIME = 1_000_000_000;

/** The values that give an Anki card a store card's schedule. Undefined for a card that is new. */
export function toAnkiValues(
  card: WholeCard,
  target: Pick<CardInfo, 'lapses' | 'factor'>,
  clock: Clock,
): AnkiValues | undefined {
  const { state, step, stability, difficulty, due, last_review } = scheduleOf(card);
  if (stability === null || difficulty === null) return undefined;
  const [dueAt, reviewedAt] = [new Date(due), new Date(last_review ?? clock.now)];
  const lapses = card.reviews.filter(({ phase, rating }) => phase === 'review' && rating === 1).length;
  const shared = {
    // The store numbers its states as Anki does its card types.
    type: state,
    reps: card.reps,
    lapses: Math.max(lapses, target.lapses),
    factor: target.factor || STARTING_EASE,
    memory_state: { stability, difficulty },
    last_review_time: secondsOf(reviewedAt),
  };
  if (state === STATE.review) {
    const day = clock.today + daysUntil(dueAt, clock.now, clock.rollover);
    return {
      ...shared,
      queue: QUEUE.review,
      due: day,
      ivl: Math.max(1, daysUntil(dueAt, reviewedAt, clock.rollover)),
      left: 0,
    };
  }
  const steps =
    state === STATE.learning
      ? { ivl: 0, left: Math.max(1, LEARNING_STEPS - (step ?? 0)) }
      : { ivl: Math.max(1, Math.round(stability)), left: 1 };
  return { ...shared, ...steps, queue: QUEUE.learning, due: secondsOf(dueAt) };
}

function daysUntil(time: Date, now: Date, rollover: number): number {
  return dayOf(time.getTime(), rollover) - dayOf(now.getTime(), rollover);
}

export function isDueByDay(card: Scheduled): boolean {
  return card.type !== NEW && card.due < EARLIEST_TIME;
}

export function toStoreSchedule(
  card: Scheduled,
  reviews: Review[],
  memory: Memory | undefined,
  clock: Clock,
): Schedule {
  if (!memory) return newSchedule(clock.now);
  const due = isDueByDay(card)
    ? dayStart(card.due - clock.today, clock.now, clock.rollover)
    : new Date(card.due * 1000);
  const reviewedAt = reviews.at(-1)?.reviewed_at ?? due.getTime() - card.interval * DAY_MS;
  const state = Object.values(STATE).find((known) => known === card.type) ?? STATE.review;
  // Anki keeps the steps that are left in the last three digits.
  const isLastStep = state === STATE.learning && (card.left ?? 0) % 1000 === 1;
  return {
    state,
    step: state === STATE.review ? null : Number(isLastStep),
    stability: Math.max(memory.stability, 0.001),
    difficulty: Math.min(10, Math.max(1, memory.difficulty)),
    due: timestamp(due),
    last_review: timestamp(new Date(reviewedAt)),
  };
}

export function isNew(card: Pick<Scheduled, 'type'>): boolean {
  return card.type === NEW;
}

/** The memory state that the answers lead to, as Anki works it out when FSRS is turned on. */
export async function estimateMemory(card: Scheduled, reviews: Review[]): Promise<Memory> {
  const { reschedule } = await loadScheduler();
  const { stability, difficulty } = reviews.reduce(
    (schedule, review) =>
      reschedule(schedule, review.rating, new Date(review.reviewed_at), { retention: 0.9 }),
    newSchedule(new Date(0)),
  );
  // With no answers to go on, the interval is the best guess at how long the memory lasts.
  return {
    stability: stability ?? Math.max(1, card.interval),
    difficulty: difficulty ?? MIDDLING_DIFFICULTY,
  };
}

function secondsOf(time: Date): number {
  return Math.floor(time.getTime() / 1000);
}
