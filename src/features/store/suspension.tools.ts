import { z } from 'zod';
import { defineWrite, type Input, type PlanOf, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { planStoreSuspension } from './studying';

const suspendCard = defineWrite({
  name: 'suspend_card',
  title: 'Suspend a card in the built-in store',
  description: 'Keep a card of the built-in store, not Anki, out of reviews. Its schedule and history stay.',
  effect: 'study',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int() },
  output: { card_id: z.number(), suspended: z.boolean() },
});

@Tool(suspendCard)
export class SuspendCardTool {
  constructor(private readonly store: CardStore) {}

  plan({ card_id }: Input<typeof suspendCard>): Promise<PlanOf<typeof suspendCard>> {
    return planStoreSuspension(this.store, card_id, true);
  }
}

const unsuspendCard = defineWrite({
  name: 'unsuspend_card',
  title: 'Unsuspend a card in the built-in store',
  description: 'Bring a suspended card of the built-in store, not Anki, back at its old due time.',
  effect: 'study',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int() },
  output: { card_id: z.number(), suspended: z.boolean() },
});

@Tool(unsuspendCard)
export class UnsuspendCardTool {
  constructor(private readonly store: CardStore) {}

  plan({ card_id }: Input<typeof unsuspendCard>): Promise<PlanOf<typeof unsuspendCard>> {
    return planStoreSuspension(this.store, card_id, false);
  }
}
