import { difference, partition, range, sortBy } from 'es-toolkit';
import { type Goal, LONGEST_PLAN } from '../goal';
import { type Booking, Calendar, type Dated } from './calendar';
import { recallOn } from './memory';
import type { StudiedCard } from './workload';

export interface Situation {
  /** The cards that the plan is for. */
  cards: StudiedCard[];
  /** The rest of their decks, which take up the same days. */
  others: Dated[];
  /** Siblings in other decks, which add nothing to the daily counts. */
  elsewhere: Dated[];
  daysOff: Set<number>;
  /** Cards a day. */
  most: number;
}

export interface Arrangement {
  /** The day for each card that the goal concerns. */
  days: Map<StudiedCard, number>;
  /** Cards that the goal concerns, and that found no room. */
  leftOut: number;
  /** Cards that the goal concerns, and that cannot be moved. */
  fixed: StudiedCard[];
  /** Cards that share their day with a sibling. */
  withSibling: number;
  /** The days that could be used, in order. */
  window: number[];
  /** The lowest `most` at which all would fit. */
  needed: number;
}

/** Before an exam, a card is brought forward if its recall on the day would be below this. */
export const EXAM_RECALL = 0.95;

type Entry = Booking & { card: StudiedCard };

export function arrange(goal: Goal, situation: Situation): Arrangement {
  const concerned = situation.cards.filter((card) => concerns(goal, card));
  const [moving, fixed] = partition(concerned, ({ isLearning, isLent }) => !isLearning && !isLent);
  const calendar = new Calendar(
    [...difference(situation.cards, moving), ...situation.others],
    situation.elsewhere,
  );
  const planner = new Planner(calendar, situation);
  const window = planner.windowFor(goal);
  const needed = window.length > 0 ? calendar.levelFor(moving.length, window) : Infinity;

  if (goal.name === 'spread') planner.book(weakestOn(goal.days, moving), window);
  else if (goal.name === 'break') planner.clear(moving, goal, window);
  else planner.prepare(moving, goal.day, window);

  const { days } = planner;
  const withSibling = [...days].filter(([{ note }, day]) => calendar.siblingsOn(day, note) > 1).length;
  return { days, leftOut: moving.length - days.size, fixed, withSibling, window, needed };
}

function concerns(goal: Goal, card: StudiedCard): boolean {
  const due = Math.max(0, card.due);
  if (goal.name === 'spread') return due === 0;
  if (goal.name === 'break') return due >= goal.from && due <= goal.to;
  return due >= Math.max(1, goal.day) && recallOn(goal.day, card) < EXAM_RECALL;
}

/** First the cards that would be recalled worst if they waited until that day. */
function weakestOn(day: number, cards: StudiedCard[]): StudiedCard[] {
  return sortBy(cards, [(card) => recallOn(day, card)]);
}

class Planner {
  readonly days = new Map<StudiedCard, number>();

  constructor(
    private readonly calendar: Calendar,
    private readonly situation: Situation,
  ) {}

  /** A break's cards go to as many days on either side as it is long. */
  windowFor(goal: Goal): number[] {
    if (goal.name === 'spread') return this.studyDays(0, goal.days);
    if (goal.name === 'exam') return this.studyDays(0, Math.max(1, goal.day));
    const length = goal.to - goal.from + 1;
    return [
      ...this.studyDays(Math.max(0, goal.from - length), goal.from),
      ...this.studyDays(goal.to + 1, goal.to + 1 + LONGEST_PLAN).slice(0, length),
    ];
  }

  book(cards: StudiedCard[], days: number[]): void {
    if (days.length === 0) return;
    const entries = cards.map((card): Entry => ({ card, note: card.note, fits: (day) => fits(card, day) }));
    for (const { card: entry, day } of this.calendar.book(entries, days, this.situation.most))
      this.days.set(entry.card, day);
  }

  /** The weakest cards go just before the break, the next just after it, and the sturdiest last. */
  clear(cards: StudiedCard[], { from, to }: { from: number; to: number }, window: number[]): void {
    const { calendar, situation } = this;
    const [before, after] = partition(window, (day) => day < from);
    const level = Math.min(situation.most, calendar.levelFor(cards.length, window));
    const ranked = weakestOn(to + 1 + after.length, cards);
    const early = ranked.filter((card) => before.some((day) => fits(card, day)));
    this.book(early.slice(0, calendar.roomOn(before, level)), before.toReversed());

    const late = ranked.filter((card) => !this.days.has(card));
    const later = this.studyDays(to + 1, to + 1 + LONGEST_PLAN);
    let { length } = after;
    while (length < later.length && calendar.roomOn(later.slice(0, length), situation.most) < late.length)
      length++;
    this.book(late, later.slice(0, length));
  }

  /** The weakest get the room that there is, and those that fade fastest get the last days. */
  prepare(cards: StudiedCard[], exam: number, window: number[]): void {
    const chosen = weakestOn(exam, cards).slice(0, this.calendar.roomOn(window, this.situation.most));
    this.book(sortBy(chosen, ['stability']), window.toReversed());
  }

  private studyDays(first: number, end: number): number[] {
    return range(first, end).filter((day) => !this.situation.daysOff.has(day));
  }
}

/** A buried card cannot be seen today, and a second review on one day does next to nothing. */
function fits({ isBuried, lastReview, due }: StudiedCard, day: number): boolean {
  return !(isBuried && day === 0) && (day > lastReview || day >= due);
}
