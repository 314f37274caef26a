import { z } from 'zod';
import { defineWrite, type Input, type PlanOf, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { planStoreSuspension } from './studying';

const tool = defineWrite({
  name: 'suspend_card',
  title: 'Suspend a card in the built-in store',
  description: 'Keep a card of the built-in store, not Anki, out of reviews. Its schedule and history stay.',
  effect: 'study',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int() },
  output: { card_id: z.number(), suspended: z.boolean() },
});

@Tool(tool)
export class SuspendCardTool {
  constructor(private readonly store: CardStore) {}

  plan({ card_id }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    return planStoreSuspension(this.store, card_id, true);
  }
}
