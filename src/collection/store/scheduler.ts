import {
  computeDecayFactor,
  default_w,
  FSRSAlgorithm,
  type Grade as FsrsGrade,
  Rating,
  S_MIN,
} from 'ts-fsrs';
import { isAnswer, isReset, type Review } from '../actions/statistics';
import { DAY_MS, dayOf } from '../days';
import {
  daysLater,
  type Grade,
  newSchedule,
  type Schedule,
  STATE,
  type Steps,
  stepsIn,
  timestamp,
  USUAL_STEPS,
} from './schedule';

export interface SchedulerOptions {
  retention: number;
  /** FSRS's parameters, where they are not the defaults. */
  weights?: number[];
  /** Spreads intervals of three days or more. The same seed gives the same spread; none turns it off. */
  fuzzSeed?: string;
  steps?: Steps;
  maxInterval?: number;
}

const MINUTE = 60_000;
const MIDDLING_DIFFICULTY = 5;

/** FSRS-6 as srs-mcp has it: a Hard on the same day may lower stability, which ts-fsrs forbids. */
export class Algorithm extends FSRSAlgorithm {
  override next_short_term_stability(stability: number, grade: FsrsGrade): number {
    if (grade !== Rating.Hard) return super.next_short_term_stability(stability, grade);
    const [gain = 0, offset = 0, damping = 0] = this.parameters.w.slice(17);
    return Math.max(S_MIN, stability ** (1 - damping) * Math.exp(gain * (offset - 1)));
  }
}

/**
 * The schedule after a rating. ts-fsrs gives the memory state and the interval. Its own steps are not used:
 * they round to minutes and count UTC dates, so a card would be scheduled differently here and in srs-mcp.
 */
export function reschedule(before: Schedule, grade: Grade, now: Date, options: SchedulerOptions): Schedule {
  const { retention, weights, fuzzSeed, steps = USUAL_STEPS, maxInterval } = options;
  const algorithm = new Algorithm({
    request_retention: retention,
    w: weights?.length ? weights : undefined,
    maximum_interval: maxInterval,
    enable_fuzz: fuzzSeed !== undefined,
  });
  algorithm.seed = fuzzSeed ?? '';

  const { stability, difficulty } = before;
  const known = stability === null || difficulty === null ? null : { stability, difficulty };
  const days = elapsedDays(before, now);
  const memory = algorithm.next_state(known, days, grade);

  const next = nextStep(before, grade, steps);
  const due = next
    ? new Date(now.getTime() + next.minutes * MINUTE)
    : daysLater(now, algorithm.next_interval(memory.stability, days));
  return {
    state: next?.state ?? STATE.review,
    step: next?.step ?? null,
    ...memory,
    due: timestamp(due),
    last_review: timestamp(now),
  };
}

/** The memory that a card's answers lead to, as Anki works it out when FSRS is turned on. */
export function estimateMemory(log: Review[], interval: number): { stability: number; difficulty: number } {
  const answers = log.slice(log.findLastIndex(isReset) + 1).filter(isAnswer);
  const { stability, difficulty } = answers.reduce(
    (before, { id, ease }) =>
      reschedule(before, Math.min(ease, 4) as Grade, new Date(id), { retention: 0.9 }),
    newSchedule(timestamp(new Date(0))),
  );
  // With no answers to go on, the interval is the best guess at how long the memory lasts.
  return { stability: stability ?? Math.max(1, interval), difficulty: difficulty ?? MIDDLING_DIFFICULTY };
}

/** The chance of recall after so many days is `(1 + factor * days / stability) ** decay`. */
export function forgettingCurve(weights: number[]): { decay: number; factor: number } {
  return computeDecayFactor(weights.length > 0 ? weights : default_w);
}

/**
 * Whole 24-hour periods, and never negative: another server's clock may be ahead.
 * A review is due for its whole day, so on that day it has waited its whole interval.
 */
function elapsedDays({ state, due, last_review }: Schedule, now: Date): number {
  if (last_review === null) return 0;
  const isDueToday = state === STATE.review && dayOf(Date.parse(due), 0) === dayOf(now.getTime(), 0);
  const until = Math.max(now.getTime(), isDueToday ? Date.parse(due) : 0);
  return Math.max(0, Math.floor((until - Date.parse(last_review)) / DAY_MS));
}

interface LearningStep {
  state: Schedule['state'];
  step: number;
  minutes: number;
}

/** Undefined when the card graduates, or stays in review. */
function nextStep(before: Schedule, grade: FsrsGrade, steps: Steps): LearningStep | undefined {
  if (grade === Rating.Easy) return undefined;
  if (before.state === STATE.review && grade !== Rating.Again) return undefined;
  const state = before.state === STATE.learning ? STATE.learning : STATE.relearning;
  const current = before.step ?? 0;
  const step = { [Rating.Again]: 0, [Rating.Hard]: current, [Rating.Good]: current + 1 }[grade];
  const [minutes, following] = stepsIn(state, steps).slice(step);
  if (minutes === undefined) return undefined;
  // Hard at the first step waits half way to the second.
  const isBetween = grade === Rating.Hard && step === 0;
  return { state, step, minutes: isBetween ? (minutes + (following ?? 2 * minutes)) / 2 : minutes };
}
