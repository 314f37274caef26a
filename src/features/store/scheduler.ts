import { FSRSAlgorithm, type Grade as FsrsGrade, Rating, S_MIN } from 'ts-fsrs';
import { type Grade, type Schedule, STATE, timestamp } from './schedule';

export interface SchedulerOptions {
  retention: number;
  /** FSRS's parameters, where they are not the defaults. */
  weights?: number[];
  /** Spreads intervals of three days or more. The same seed gives the same spread; none turns it off. */
  fuzzSeed?: string;
}

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

/** Minutes to wait at each step, after Again or Good and after Hard. */
const LEARNING_STEPS = [
  { wait: 1, hard: 5.5 },
  { wait: 10, hard: 10 },
];
const RELEARNING_STEPS = [{ wait: 10, hard: 15 }];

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
  const { retention, weights, fuzzSeed } = options;
  const algorithm = new Algorithm({
    request_retention: retention,
    w: weights,
    enable_fuzz: fuzzSeed !== undefined,
  });
  algorithm.seed = fuzzSeed ?? '';

  const { stability, difficulty } = before;
  const known = stability === null || difficulty === null ? null : { stability, difficulty };
  const days = elapsedDays(before, now);
  const memory = algorithm.next_state(known, days, grade);

  const next = nextStep(before, grade);
  const wait = next ? next.minutes * MINUTE : algorithm.next_interval(memory.stability, days) * DAY;
  return {
    state: next?.state ?? STATE.review,
    step: next?.step ?? null,
    ...memory,
    due: timestamp(new Date(now.getTime() + wait)),
    last_review: timestamp(now),
  };
}

/** Whole 24-hour periods, and never negative: another server's clock may be ahead. */
function elapsedDays({ last_review }: Schedule, now: Date): number {
  if (last_review === null) return 0;
  return Math.max(0, Math.floor((now.getTime() - Date.parse(last_review)) / DAY));
}

interface LearningStep {
  state: Schedule['state'];
  step: number;
  minutes: number;
}

/** Undefined when the card graduates, or stays in review. */
function nextStep(before: Schedule, grade: FsrsGrade): LearningStep | undefined {
  if (grade === Rating.Easy) return undefined;
  if (before.state === STATE.review && grade !== Rating.Again) return undefined;

  const state = before.state === STATE.learning ? STATE.learning : STATE.relearning;
  const current = before.step ?? 0;
  const step = { [Rating.Again]: 0, [Rating.Hard]: current, [Rating.Good]: current + 1 }[grade];
  const waits = (state === STATE.learning ? LEARNING_STEPS : RELEARNING_STEPS)[step];
  return waits && { state, step, minutes: grade === Rating.Hard ? waits.hard : waits.wait };
}
