import type { VNode } from 'preact';
import type { History } from '../../src/features/views/progress-protocol';
import { counted } from '../app/words';
import { type Bar, Bars } from './bars';
import { Caveats, Figures, Section } from './parts';
import { dateAfter, daysBetween, figure, percent, rangeOf } from './words';

const MOST_BARS = 92;

interface Props {
  history: History;
  /** The deck or search. */
  of?: string;
  /** The days that `history.days` covers, where that is not the whole period. */
  shown?: { start: string; end: string };
}

export function HistoryChart({ history, of, shown = history }: Props): VNode {
  const { reviews, daysStudied, retention, streak, days } = history;
  const subtitle = (
    <>
      {of && <bdi>{of} · </bdi>}
      {rangeOf(history.start, history.end)}
    </>
  );
  return (
    <Section title="Reviews" subtitle={subtitle}>
      {reviews === 0 && <p>No reviews in these days.</p>}
      {reviews > 0 && (
        <Figures
          of={[
            [figure(reviews), reviews === 1 ? 'review' : 'reviews', `on ${counted(daysStudied, 'day')}`],
            retention !== null && [percent(retention), 'remembered', 'of learnt cards'],
            streak > 0 && [figure(streak), streak === 1 ? 'day' : 'days', 'in a row'],
          ]}
        />
      )}
      {days.length > 0 && (
        <Bars title="Reviews a day" tone="past" bars={barsOf(days, shown)} until={shown.end} />
      )}
      <Caveats text={history.message} />
    </Section>
  );
}

/** Single days if they are few enough, or else the daily means of whole weeks. */
function barsOf(days: History['days'], { start, end }: NonNullable<Props['shown']>): Bar[] {
  // "All time" is asked for with a date long before the first review.
  const first = days[0]?.date ?? start;
  const from = daysBetween(start, first) > 366 ? first : start;
  const span = daysBetween(from, end) + 1;
  const size = span <= MOST_BARS ? 1 : 7 * Math.ceil(span / MOST_BARS / 7);

  const totals = Array<number>(Math.ceil(span / size)).fill(0);
  for (const { date, count } of days) {
    const at = Math.floor(daysBetween(from, date) / size);
    totals[at] = (totals[at] ?? 0) + count;
  }
  return totals.map((total, at) => {
    const value = total / Math.min(size, span - at * size);
    return {
      from: dateAfter(from, at * size),
      value,
      text: `${figure(value)} review${value === 1 ? '' : 's'}`,
    };
  });
}
