import type { VNode } from 'preact';
import type { PlanReport } from '../../src/features/planning/results';
import { Bars } from './bars';
import { Caveats, Figures, Section } from './parts';
import { dateAfter, figure, percent } from './words';

export type PlanResult = PlanReport & { dryRun?: boolean; warning?: string };

const TITLES = { spread: 'Spreading the backlog', break: 'Clearing a break', exam: 'Preparing for an exam' };

export function PlanChart({ plan }: { plan: PlanResult }): VNode {
  const { due_before: before, due_after: after, first_day: first, days_per_count: size = 1 } = plan;
  const { moved, recall_before: was, recall_after: will, new_per_day_needed: needed = 0, dryRun } = plan;
  const subtitle = dryRun ? 'A preview: nothing has changed yet' : moved > 0 ? 'Applied' : 'No card moved';
  const busiest = (counts: number[]): string => figure(Math.max(...counts));
  const bars = after.map((value, at) => ({
    from: dateAfter(first, at * size),
    value,
    before: before[at] ?? 0,
    text: `${figure(before[at] ?? 0)} → ${figure(value)} due`,
  }));

  return (
    <Section title={TITLES[plan.goal]} subtitle={subtitle}>
      {bars.length > 0 && (
        <>
          <Figures
            of={[
              [figure(moved), `${moved === 1 ? 'card' : 'cards'} ${dryRun ? 'to move' : 'moved'}`],
              [
                busiest(after),
                size === 1 ? 'a day at most' : 'a day at the peak',
                `${busiest(before)} before`,
              ],
              will !== null && [percent(will), 'recall', `${percent(was)} before`],
              needed > 0 && [figure(needed), 'new a day', 'to see them all'],
            ]}
          />
          <Bars
            title="Cards due each day"
            tone="future"
            bars={bars}
            until={dateAfter(first, bars.length * size - 1)}
          />
          <p class="legend">
            <span class="before">Before</span> <span class="after">After</span>
          </p>
        </>
      )}
      <Caveats text={[plan.warning, plan.message].filter(Boolean).join(' ')} />
    </Section>
  );
}
