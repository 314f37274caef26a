import { useSignal } from '@preact/signals';
import { clamp, groupBy, range, sumBy } from 'es-toolkit';
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { History } from '../../src/features/views/progress-protocol';
import { counted } from '../app/words';
import { Caveats, Section } from '../charts/parts';
import { fullDayOf, monthOf } from '../charts/words';
import { type Day, LEVELS, weekFrom, yearOf } from './year';

const INITIALS = 'SMTWTFS';
const STEPS: Record<string, number> = {
  ...{ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 },
  ...{ PageUp: -28, PageDown: 28, Home: -Infinity, End: Infinity },
};

/** Not every browser knows on which day the user's week begins. */
const locale = new Intl.Locale(navigator.language) as { getWeekInfo?: () => { firstDay: number } };
const WEEK = weekFrom(locale.getWeekInfo?.().firstDay ?? 1);

const captionOf = ({ date, count }: Day): string =>
  `${fullDayOf(date)}: ${count > 0 ? counted(count, 'review') : 'no reviews'}`;

/** A month at a time, so that it wraps on a narrow screen. It is one stop for Tab, and the arrow keys pick a day. */
export function Calendar({ history }: { history: History }): VNode {
  const days = yearOf(history);
  const id = useId();
  const pickedDate = useSignal(history.end);
  const at = days.findIndex(({ date }) => date === pickedDate.value);
  const studied = days.filter(({ count }) => count > 0);
  const reviews = sumBy(studied, ({ count }) => count);

  const step = (event: KeyboardEvent): void => {
    const by = STEPS[event.key];
    const day = by && days[clamp(at + by, 0, days.length - 1)];
    if (!day) return;
    event.preventDefault();
    pickedDate.value = day.date;
    document.getElementById(id + day.date)?.scrollIntoView({ block: 'nearest' });
  };
  const cellOf = (day: Day): VNode => (
    <span
      key={day.date}
      id={id + day.date}
      role="option"
      aria-label={captionOf(day)}
      aria-selected={day.date === pickedDate.value}
      data-level={day.level}
      style={{ gridColumn: WEEK.indexOf(new Date(day.date).getUTCDay()) + 1 }}
      onPointerEnter={() => (pickedDate.value = day.date)}
    />
  );

  return (
    <Section title="The year" subtitle={`${counted(reviews, 'review')} on ${counted(studied.length, 'day')}`}>
      <div class="calendar">
        <p class="picked-day">{days[at] && captionOf(days[at])}</p>
        <div
          role="listbox"
          aria-label="Reviews on each day"
          aria-activedescendant={id + pickedDate.value}
          tabIndex={0}
          onKeyDown={step}
        >
          {Object.entries(groupBy(days, ({ date }) => monthOf(date))).map(([month, some]) => (
            <div key={month} role="group" aria-label={month}>
              <b aria-hidden="true">{month}</b>
              {WEEK.map((weekday) => (
                <small key={weekday} aria-hidden="true">
                  {INITIALS[weekday]}
                </small>
              ))}
              {some.map(cellOf)}
            </div>
          ))}
        </div>
        <p class="shades" aria-hidden="true">
          Fewer
          {range(LEVELS + 1).map((level) => (
            <span key={level} data-level={level} />
          ))}
          More
        </p>
      </div>
      <Caveats text={history.message} />
    </Section>
  );
}
