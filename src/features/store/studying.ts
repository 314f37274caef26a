import { type Plan, quote, type LazyPlan, shortened } from '../../toolkit';
import type { Card } from './card';
import type { CardStore } from './card-store';
import { type Grade, RATINGS } from './schedule';
import { storeCards } from './store-cards.kind';

// Plans that the tools and the study view share.

export const mentionStored = ({ front }: { front: string }): string =>
  `the store card ${quote(shortened(front, 40))}`;

type Graded = { card_id: number; next_due: string; reps: number; warning?: string };

export function planGrade(store: CardStore, card_id: number, grade: Grade): LazyPlan<Graded> {
  const warningFor = ({ suspended }: Card): string | undefined =>
    suspended ? 'The card stays suspended until unsuspend_card.' : undefined;
  return {
    summary: 'Graded a store card',
    touches: storeCards.of([card_id]),
    optional: true,
    async preview() {
      const [card, now] = [await store.require(card_id), new Date()];
      const { due } = await store.scheduleAfter(card, grade, now);
      return { card_id, next_due: due, reps: card.reps + 1, warning: warningFor(card) };
    },
    async apply(change) {
      const card = await store.grade(card_id, grade, new Date());
      change.summary = `Graded ${mentionStored(card)} ${quote(RATINGS[grade - 1])}`;
      return { card_id, next_due: card.due, reps: card.reps, warning: warningFor(card) };
    },
  };
}

export async function planStoreSuspension(
  store: CardStore,
  card_id: number,
  suspended: boolean,
): Promise<Plan<{ card_id: number; suspended: boolean }>> {
  return {
    summary: `${suspended ? 'Suspended' : 'Unsuspended'} ${mentionStored(await store.require(card_id))}`,
    touches: storeCards.of([card_id]),
    optional: true,
    preview: { card_id, suspended },
    apply: () => store.setSuspended([card_id], suspended),
  };
}
