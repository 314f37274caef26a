import type { VNode } from 'preact';
import type { Forecast, Period } from '../../src/features/planning/results';
import { inPlainWords } from '../app/plain-words';
import { counted } from '../app/words';
import { Bars } from './bars';
import { Caveats, Figures, Section } from './parts';
import { wholePeriods } from './periods';
import { dateAfter, figure, percent } from './words';

/** `bars` are finer than the forecast's own periods. A host may not hand them on. */
export function ForecastChart({ forecast }: { forecast: Forecast & { bars?: Period[] } }): VNode {
  const { days, periods, bars = periods, as_things_stand: standing, recall_on_date: onDate } = forecast;
  const title = `The next ${days === 1 ? 'day' : counted(days, 'day')}`;
  if (!bars[0])
    return (
      <Section title={title}>
        <p>{inPlainWords(forecast.message ?? '', 'There is nothing to forecast.')}</p>
      </Section>
    );

  const { cards, new_per_day: fresh, recall_now: now, recall_at_end: atEnd } = forecast;
  const subtitle = [counted(cards, 'card'), fresh > 0 && `${figure(fresh)} new a day on average`];
  const unchanged = (value: string): string => `${value} with no change`;
  const recallAside = standing
    ? standing.recall_at_end !== null && unchanged(percent(standing.recall_at_end))
    : now !== null && `${percent(now)} today`;
  return (
    <Section title={title} subtitle={subtitle.filter(Boolean).join(' · ')}>
      <Figures
        of={[
          [
            figure(forecast.reviews_per_day),
            'reviews a day',
            standing && unchanged(figure(standing.reviews_per_day)),
          ],
          [
            figure(forecast.minutes_per_day),
            'minutes a day',
            standing && unchanged(figure(standing.minutes_per_day)),
          ],
          atEnd !== null && [percent(atEnd), 'recall by then', recallAside || undefined],
          typeof onDate === 'number' && onDate !== atEnd && [percent(onDate), 'recall on the date'],
        ]}
      />
      <Bars
        title="Reviews a day, without same-day repeats"
        tone="future"
        until={dateAfter(bars[0].from, days - 1)}
        bars={wholePeriods(bars, days).map(({ from, reviews, minutes }) => ({
          from,
          value: reviews,
          text: `${counted(reviews, 'review')}, ${figure(minutes)} min`,
        }))}
      />
      <Caveats text={forecast.message} />
    </Section>
  );
}
