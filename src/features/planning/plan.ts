import { chunk, countBy, mean, meanBy, memoize, partition, range, sumBy, uniq } from 'es-toolkit';
import { type CardState, dateOfDay } from '../../collection';
import { InputError } from '../../errors';
import { count, sentences } from '../../toolkit';
import { share } from './forecast';
import type { Goal } from './goal';
import { arrange, type Arrangement, EXAM_RECALL } from './model/goals';
import { recallOn } from './model/memory';
import { movedInterval } from './model/moved-interval';
import { simulate } from './model/simulation';
import type { Allowance, Deck, StudiedCard, Workload } from './model/workload';
import type { PlanReport } from './results';

const MOST_COUNTS = 45;

interface Plan {
  moves: { card: StudiedCard; day: number; interval: number }[];
  report: Omit<PlanReport, 'matched'>;
}

/** `neighbours` are the other cards of the same decks and notes. */
export async function makePlan(
  goal: Goal,
  workload: Workload,
  neighbours: CardState[],
  max?: number,
): Promise<Plan> {
  const { studied: cards, unseen, today } = workload;
  const decks = uniq([...cards.map(({ deck }) => deck), ...unseen]);
  const ids = new Set(decks.map(({ id }) => id));
  const [others, elsewhere] = partition(neighbours, ({ deck }) => ids.has(deck));
  const daysOff = new Set(decks.flatMap((deck) => [...deck.daysOff]));
  const limit = limitOf(decks, 'reviews');
  const studyDays = goal.name === 'exam' ? range(goal.day).filter((day) => !daysOff.has(day)).length : 0;
  const newPerDay = Math.ceil(unseen.length / Math.max(1, studyDays));
  // Only an exam adds work, and Anki would not show more than the limit, which new cards count against too.
  const shown = Math.max(0, limit - (workload.newIgnoresReviewLimit ? 0 : Math.min(newPerDay, limit / 2)));
  const most = max ?? (goal.name === 'exam' ? Math.floor(shown) : Infinity);

  const arranged = arrange(goal, { cards, others, elsewhere, daysOff, most });
  if (goal.name !== 'exam' && arranged.leftOut > 0) throw noRoom(goal, arranged, max);
  const moves = [...arranged.days]
    .map(([card, day]) => ({ card, day, interval: movedInterval(card, day) }))
    .filter(({ card, day }) => day !== card.due);

  const last = moves.reduce((latest, { day }) => Math.max(latest, day), lastDayOf(goal, arranged));
  const before = dailyCounts(
    [...cards, ...others].map(({ due }) => due),
    last,
  );
  const after = dailyCounts(
    [...cards.map((card) => arranged.days.get(card) ?? card.due), ...others.map(({ due }) => due)],
    last,
  );
  const daysAbove = (level: number): number => after.filter((due) => due > level).length;
  const size = last < MOST_COUNTS ? 1 : 7 * Math.ceil((last + 1) / MOST_COUNTS / 7);
  const averaged = (counts: number[]): number[] => chunk(counts, size).map((some) => Math.round(mean(some)));

  const report = {
    goal: goal.name,
    moved: moves.length,
    first_day: dateOfDay(today),
    days_per_count: size > 1 ? size : undefined,
    due_before: averaged(before),
    due_after: averaged(after),
    ...(await recallOf(goal, workload, arranged)),
    left_out: arranged.leftOut || undefined,
    new_per_day_needed: goal.name === 'exam' ? newPerDay : undefined,
    message: sentences(
      arranged.days.size + arranged.leftOut > 0 ? ABOUT[goal.name] : whyNone(goal, cards),
      ...leftBehind(arranged, max === undefined ? `the review limit of ${limit}` : `max_per_day ${max}`),
      max !== undefined &&
        daysAbove(max) > 0 &&
        `max_per_day cannot be kept on ${count(daysAbove(max), 'day')}, because of cards that this plan does not move.`,
      daysAbove(limit) > 0 &&
        `On ${count(daysAbove(limit), 'day')} more is due than the review limit of ${limit} lets through.`,
      goal.name === 'exam' &&
        unseen.length > 0 &&
        `To see all ${count(unseen.length, 'new card')} first takes ${newPerDay} a day; the limit is ${limitOf(uniq(unseen), 'new')}, counting those of subdecks.`,
      goal.name !== 'break' &&
        [...daysOff].some((day) => day <= last) &&
        'The days of a planned break get no cards.',
      goal.name === 'break' &&
        goal.from > 0 &&
        'Cards studied before it may fall due in it: repeat this on the last day before.',
      moves.some(({ card, interval }) => interval !== card.interval) &&
        'FSRS is off, so intervals move with the dates, and Anki treats these reviews as early or late.',
      ...workload.remarks,
    ),
  };
  return { moves, report };
}

const ABOUT = {
  spread: 'Recall is of the backlog: today, and on its new days.',
  break: "Recall is of the break's cards: on the first day back, and on their new days.",
  exam: 'Recall is of the studied cards on the day, if every review is done.',
};

function whyNone(goal: Goal, cards: StudiedCard[]): string {
  if (cards.length === 0) return 'None of these cards has been studied, so there is no history to plan by.';
  if (goal.name === 'exam')
    return `Every review card is due before then, or is expected above ${EXAM_RECALL * 100}% recall.`;
  return `No review card that can move is due ${goal.name === 'break' ? 'in the break' : 'today or overdue'}.`;
}

function leftBehind({ fixed, leftOut, withSibling, window }: Arrangement, cap: string): (string | false)[] {
  const lent = fixed.filter(({ isLent }) => isLent).length;
  return [
    leftOut > 0 &&
      `${count(leftOut, 'card')} at risk cannot be brought forward${window.length > 0 ? ` within ${cap}` : ''}.`,
    lent > 0 && `Left as they are: ${count(lent, 'card')} in filtered decks. Empty those to include them.`,
    fixed.length > lent && `Left as they are: ${count(fixed.length - lent, 'learning card')}.`,
    withSibling > 0 && `${count(withSibling, 'card')} must share a day with a sibling.`,
  ];
}

function noRoom(goal: Goal, { days, leftOut, needed, window }: Arrangement, max?: number): InputError {
  const cards = count(days.size + leftOut, 'card');
  if (max === undefined || window.length === 0 || needed <= max)
    return new InputError(
      `Nothing changed: ${count(leftOut, 'card')} cannot go on any of those days, because of a planned break or being buried today. Give more days.`,
    );
  const span = goal.name === 'spread' ? `in ${count(goal.days, 'day')}` : 'around the break';
  const cure = goal.name === 'spread' ? `Give more days, or a max_per_day of ${needed}.` : 'Raise it.';
  return new InputError(
    `Nothing changed: max_per_day ${max} cannot be kept, as ${cards} do not fit ${span} beside what else is due. ${cure}`,
  );
}

/** What the decks allow in a day. Those under one parent share its limit. */
function limitOf(decks: Deck[], kind: keyof Allowance): number {
  const tops = uniq(decks.map(({ limits }) => limits.at(-1)));
  return sumBy(tops, (top) => {
    const below = decks.filter(({ limits }) => limits.at(-1) === top);
    return Math.min(
      top?.daily[kind] ?? 0,
      sumBy(below, ({ limits }) => limits[0]?.daily[kind] ?? 0),
    );
  });
}

function lastDayOf(goal: Goal, { window }: Arrangement): number {
  if (goal.name === 'spread') return goal.days - 1;
  return goal.name === 'exam' ? goal.day : (window.at(-1) ?? goal.to);
}

function dailyCounts(dues: number[], last: number): number[] {
  const counts = countBy(dues, (due) => Math.max(0, due));
  return range(last + 1).map((day) => counts[day] ?? 0);
}

async function recallOf(
  goal: Goal,
  workload: Workload,
  { days }: Arrangement,
): Promise<Pick<PlanReport, 'recall_before' | 'recall_after'>> {
  if (goal.name !== 'exam') {
    const unplanned = goal.name === 'break' ? goal.to + 1 : 0;
    return {
      recall_before: share(meanBy([...days.keys()], (card) => recallOn(unplanned, card))),
      recall_after: share(meanBy([...days], ([card, day]) => recallOn(day, card))),
    };
  }
  const onTheDay = async (studied: StudiedCard[]): Promise<number | null> => {
    const unlimited = memoize((deck: Deck): Deck => ({ ...deck, limits: [] }));
    const cards = studied.map((card) => ({ ...card, deck: unlimited(card.deck) }));
    // The morning of an exam that is today is the only time left to study.
    const day = Math.max(1, goal.day);
    const { recall } = await simulate(
      { ...workload, studied: cards, unseen: [] },
      { days: day, recallOn: [day] },
    );
    return share(recall.get(day));
  };
  return {
    recall_before: await onTheDay(workload.studied),
    recall_after: await onTheDay(
      workload.studied.map((card) => {
        const due = days.get(card) ?? card.due;
        return { ...card, due, interval: movedInterval(card, due) };
      }),
    ),
  };
}
