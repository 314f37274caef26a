import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { daysBetween, daysFrom, dateAfter, tickOf } from './words';

export interface Bar {
  /** Its first day. It lasts until the next bar's. */
  from: string;
  value: number;
  /** Drawn in grey behind it. */
  before?: number;
  /** Its figures in words, such as "12 reviews". */
  text: string;
}

interface Props {
  /** What the height means. */
  title: string;
  bars: Bar[];
  /** The last day of the last bar. */
  until: string;
  tone: 'past' | 'future';
}

const MOST_TICKS = 4;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Days along the bottom. A finger, the pointer or the arrow keys pick a bar, whose figures then stand above. */
export function Bars({ title: measure, bars, until, tone }: Props): VNode {
  const choice = useSignal<number>();
  const picked = choice.value;
  const top = topFor(Math.max(...bars.flatMap(({ value, before = 0 }) => [value, before])));
  const span = daysBetween(bars[0]?.from ?? until, until) + 1;
  const lengths = bars.map(({ from }, at) => daysBetween(from, bars[at + 1]?.from ?? dateAfter(until, 1)));
  const title = measure + scaleOf(Math.min(...lengths));
  const captions = bars.map(({ from, text }, at) => {
    const days = lengths[at] ?? 1;
    return `${daysFrom(from, days)}: ${text}${days > 1 ? ' a day' : ''}`;
  });
  const tickEvery = Math.ceil(bars.length / MOST_TICKS);

  const pick = (at: number): void => void (choice.value = Math.max(0, Math.min(bars.length - 1, at)));
  // By position, since a bar may be far narrower than a finger.
  const point = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    pick(Math.floor(((clientX - left) / width) * bars.length));
  };
  const step = ({ key }: KeyboardEvent): void => {
    const by = STEPS[key];
    if (by) pick(picked === undefined ? 0 : picked + by);
  };
  const fill = (kind: string, value = 0): VNode | false =>
    value > 0 && <span class={kind} style={{ height: `${(100 * value) / top}%` }} />;

  return (
    <figure class={`bars ${tone}`}>
      <figcaption aria-live="polite">
        <span class={picked === undefined ? 'quiet' : 'covered'}>{title}</span>
        <span>{picked !== undefined && captions[picked]}</span>
      </figcaption>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((level) => (
          <span key={level}>{level.toLocaleString('en')}</span>
        ))}
      </div>
      <ol
        aria-label={title}
        tabIndex={0}
        onPointerDown={point}
        onPointerMove={point}
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && (choice.value = undefined)}
        onKeyDown={step}
        onBlur={() => (choice.value = undefined)}
      >
        {bars.map(({ from, value, before }, at) => (
          <li key={from} aria-label={captions[at]} class={at === picked ? 'picked' : undefined}>
            {fill('before', before)}
            {fill(before === undefined ? 'value' : 'value after', value)}
            {at % tickEvery === 0 && at <= bars.length - tickEvery / 2 && (
              <time aria-hidden="true" class={(at / tickEvery) % 2 === 1 ? 'minor' : undefined}>
                {tickOf(from, span)}
              </time>
            )}
          </li>
        ))}
      </ol>
    </figure>
  );
}

function scaleOf(daysInBar: number): string {
  if (daysInBar === 1) return '';
  const period = daysInBar % 7 > 0 ? `${daysInBar} days` : `${daysInBar / 7} weeks`;
  return `, averaged over ${daysInBar === 7 ? 'each week' : period}`;
}

/** The least round number that holds the tallest bar and has a whole half. */
function topFor(tallest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, tallest)));
  const tops = [1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((times) => times * unit);
  return tops.find((top) => top >= tallest && top % 2 === 0) ?? unit * 10;
}
