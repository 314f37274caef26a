import { chunk, meanBy, memoize, round, sumBy } from 'es-toolkit';
import { dateOfDay } from '../../collection';
import { count, sentences } from '../../toolkit';
import { daysUntil } from './dates';
import { ENOUGH_ANSWERS } from './model/habits';
import { type SimulatedDay, simulate } from './model/simulation';
import type { Deck, Limit, Workload } from './model/workload';
import { type Forecast, type ForecastRequest, LONGEST_FORECAST, type Period } from './results';

const DEFAULT_DAYS = 30;
const MOST_PERIODS = 14;
const MOST_BARS = 62;

/** `bars` are finer periods, for a chart. */
export async function forecast(
  given: Workload,
  request: ForecastRequest,
): Promise<Forecast & { bars: Period[] }> {
  const { target_date: date, desired_retention: retention } = request;
  const target =
    date === undefined ? undefined : daysUntil('target_date', date, given.today, LONGEST_FORECAST);
  const days = Math.max(1, target ?? 0, request.days ?? target ?? DEFAULT_DAYS);
  const span = { days, recallOn: [0, days, target ?? 0] };
  const workload = imagine(given, request);
  const outcome = await simulate(workload, span);
  const isImagined = workload !== given && given.studied.length + given.unseen.length > 0;
  const standing = isImagined ? await simulate(given, span) : undefined;

  const learnt = Math.round(sumBy(outcome.days, (day) => day.new));
  const limited = outcome.days.filter(({ waiting }) => waiting >= 1).length;
  const off = [...given.studied, ...given.unseen.map((deck) => ({ deck }))].some(
    ({ deck }) => deck.daysOff.size > 0,
  );
  return {
    cards: workload.studied.length + workload.unseen.length,
    days,
    due_now: given.studied.filter(({ due, isBuried }) => due <= 0 && !isBuried).length,
    ...averages(outcome.days),
    new_per_day: round(learnt / days, 1),
    unseen_at_end: workload.unseen.length - learnt,
    recall_now: share(outcome.recall.get(0)),
    recall_at_end: share(outcome.recall.get(days)),
    recall_on_date: target === undefined ? undefined : share(outcome.recall.get(target)),
    as_things_stand: standing && {
      ...averages(standing.days),
      recall_at_end: share(standing.recall.get(days)),
    },
    periods: periods(outcome.days, given.today, MOST_PERIODS),
    bars: periods(outcome.days, given.today, MOST_BARS),
    message: sentences(
      ...given.remarks,
      historyRemark(given),
      given.mainDeck.rules.sm2 &&
        (retention
          ? 'FSRS is off. This is what turning it on would do.'
          : 'FSRS is off, so SM-2 gives the intervals.'),
      limited > 0 &&
        `The review limit holds cards back on ${count(limited, 'day')}; ${Math.round(outcome.days.at(-1)?.waiting ?? 0)} wait at the end.`,
      off && 'Planned breaks are days off.',
    ),
  };
}

/** The workload with the request's changes, or itself if there are none. */
export function imagine(workload: Workload, request: ForecastRequest): Workload {
  const { desired_retention: retention, new_per_day: rate, extra_cards: extra = 0 } = request;
  if (retention === undefined && rate === undefined && extra === 0) return workload;

  // One rate for all decks together takes the place of their own.
  const pace =
    rate === undefined ? [] : [{ new: rate, reviews: Infinity }].map((daily) => ({ daily, today: daily }));
  // Cards share their deck, and decks their parent's limit, so each is converted once.
  const limitOf = memoize((limit: Limit): Limit => {
    if (rate !== undefined)
      return { daily: { ...limit.daily, new: rate }, today: { ...limit.today, new: rate } };
    // Anki's count for today is of the cards that there are.
    return extra > 0 ? { ...limit, today: { ...limit.today, new: limit.daily.new } } : limit;
  });
  const deckOf = memoize((deck: Deck): Deck => ({
    ...deck,
    rules: retention === undefined ? deck.rules : { ...deck.rules, retention, sm2: undefined },
    limits: [...deck.limits.map(limitOf), ...pace],
  }));
  return {
    ...workload,
    studied: workload.studied.map((card) => ({ ...card, deck: deckOf(card.deck) })),
    unseen: workload.unseen.concat(Array<Deck>(extra).fill(workload.mainDeck)).map(deckOf),
  };
}

export function averages(days: SimulatedDay[]): { reviews_per_day: number; minutes_per_day: number } {
  return {
    reviews_per_day: round(
      meanBy(days, ({ reviews }) => reviews),
      1,
    ),
    minutes_per_day: round(meanBy(days, ({ seconds }) => seconds) / 60, 1),
  };
}

export const share = (recall = NaN): number | null => (Number.isNaN(recall) ? null : round(recall, 3));

function historyRemark({ answers }: Workload): string | undefined {
  if (answers.length < ENOUGH_ANSWERS)
    return `With ${count(answers.length, 'answer')} there is too little history, so typical ratings and answer times stand in for the user's.`;
  const isTimed = answers.filter(({ seconds }) => seconds > 0).length >= ENOUGH_ANSWERS;
  return isTimed ? undefined : 'Few answers were timed, so the minutes rest on typical answer times.';
}

/** Single days if they are few enough, or else whole weeks. */
function periods(days: SimulatedDay[], today: number, most: number): Period[] {
  const size = days.length <= most ? 1 : 7 * Math.ceil(days.length / most / 7);
  return chunk(days, size).map((some, i) => {
    const { reviews_per_day: reviews, minutes_per_day: minutes } = averages(some);
    return { from: dateOfDay(today + i * size), reviews: Math.round(reviews), minutes: Math.round(minutes) };
  });
}
