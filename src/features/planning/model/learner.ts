import { clamp } from 'es-toolkit';
import { get_fuzz_range } from 'ts-fsrs';
import type { Habit, Habits } from './habits';
import { MemoryModel } from './memory';
import type { Random } from './random';
import type { Deck, Grade, Memory, Sm2, StudiedCard } from './workload';

/** A card in a simulation. With numbers of its own, it fares alike in two runs that differ in other cards. */
export type Pupil = Pick<StudiedCard, 'deck' | 'due' | 'lastReview' | 'interval' | 'ease' | 'isLearning'> & {
  memory: Memory;
  /** Daily limits do not hold back learning cards, or those in a filtered deck. */
  isLimited: boolean;
  random: Random;
};

const [AGAIN, HARD, GOOD, EASY] = [1, 2, 3, 4] as const;
const MOST_STEPS = 8;
const LEAST_EASE = 1.3;
const EASE_CHANGE = { [AGAIN]: -0.2, [HARD]: -0.15, [GOOD]: 0, [EASY]: 0.15 };
const SHORTEST_FUZZED = 3;

/** Someone who forgets as FSRS predicts, and rates as the user does. */
export class Learner {
  /** Of all answers so far. */
  seconds = 0;

  constructor(private readonly habits: Habits) {}

  learn(deck: Deck, day: number, random: Random): Pupil {
    const { rules } = deck;
    const first = this.rate(this.habits.first, random);
    const card: Pupil = {
      deck,
      due: day,
      lastReview: day,
      interval: 0,
      ease: rules.sm2?.startingEase ?? 0,
      isLearning: false,
      memory: MemoryModel.of(rules).after(null, 0, first),
      isLimited: true,
      random,
    };
    const last = this.takeSteps(card, first, rules.learningSteps, this.habits.learning);
    schedule(card, day, last === EASY ? rules.sm2?.easyInterval : rules.sm2?.graduatingInterval);
    return card;
  }

  /** Whether the card was recalled. */
  review(card: Pupil, day: number): boolean {
    const { rules } = card.deck;
    const [model, elapsed] = [MemoryModel.of(rules), day - card.lastReview];
    const isRecalled = card.random.next() < model.recall(card.memory.stability, elapsed);
    const grade = isRecalled ? this.rate(this.habits.review, card.random) : AGAIN;
    card.memory = model.after(card.memory, elapsed, grade);
    if (!isRecalled) {
      this.seconds += this.habits.review.seconds[0] ?? 0;
      this.takeSteps(card, AGAIN, rules.relearningSteps, this.habits.relearning);
    }
    const interval = rules.sm2 && sm2Interval(card, grade, day - card.due, rules.sm2);
    if (!card.isLearning) card.ease = Math.max(LEAST_EASE, card.ease + EASE_CHANGE[grade]);
    schedule(card, day, interval);
    return isRecalled;
  }

  /** Answers the card until it leaves its steps, and gives the last grade. */
  private takeSteps(card: Pupil, first: Grade, steps: number, habit: Habit): Grade {
    let [grade, step] = [first, 0];
    for (let taken = 0; taken < MOST_STEPS && grade !== EASY; taken++) {
      step = grade === AGAIN ? 0 : grade === GOOD ? step + 1 : step;
      if (step >= steps) break;
      grade = this.rate(habit, card.random);
      card.memory = MemoryModel.of(card.deck.rules).after(card.memory, 0, grade);
    }
    return grade;
  }

  private rate({ chances, seconds }: Habit, random: Random): Grade {
    const index = random.pick(chances);
    this.seconds += seconds[index] ?? 0;
    return (index + 1) as Grade;
  }
}

/** Without an interval from SM-2, FSRS gives it. */
function schedule(card: Pupil, day: number, sm2Days?: number): void {
  const { rules } = card.deck;
  const days = sm2Days ?? MemoryModel.of(rules).interval(card.memory.stability);
  card.interval = clamp(Math.round(days), 1, rules.maxInterval);
  if (card.interval >= SHORTEST_FUZZED) {
    const { min_ivl: least, max_ivl: most } = get_fuzz_range(card.interval, 0, rules.maxInterval);
    card.interval = least + Math.floor(card.random.next() * (most - least + 1));
  }
  card.due = day + card.interval;
  card.lastReview = day;
  card.isLearning = false;
  card.isLimited = true;
}

/** As Anki's manual gives it. A card that is recalled late gets credit for the delay. */
function sm2Interval({ interval, ease, isLearning }: Pupil, grade: Grade, late: number, sm2: Sm2): number {
  if (isLearning) return interval || sm2.graduatingInterval;
  if (grade === AGAIN) return Math.max(sm2.leastLapseInterval, interval * sm2.lapseFactor);
  const days = {
    [HARD]: interval * sm2.hardFactor,
    [GOOD]: (interval + late / 2) * ease,
    [EASY]: (interval + late) * ease * sm2.easyBonus,
  }[grade];
  return Math.max(interval + 1, days * sm2.modifier);
}
