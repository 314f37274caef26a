import { z } from 'zod';
import { defineWrite, type Input, type PlanOf, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { planStoreSuspension } from './studying';

const tool = defineWrite({
  name: 'unsuspend_card',
  title: 'Unsuspend a card in the built-in store',
  description: 'Bring a suspended card of the built-in store, not Anki, back at its old due time.',
  effect: 'study',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int() },
  output: { card_id: z.number(), suspended: z.boolean() },
});

@Tool(tool)
export class UnsuspendCardTool {
  constructor(private readonly store: CardStore) {}

  plan({ card_id }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    return planStoreSuspension(this.store, card_id, false);
  }
}
