import { z } from 'zod';
import { defineWrite, type Input, type PlanOf, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { storeCards } from './store-cards.kind';
import { mentionStored } from './studying';

const tool = defineWrite({
  name: 'delete_card',
  title: 'Delete a card from the built-in store',
  description: 'Delete a card from the built-in store, not Anki. To only set it aside, use suspend_card.',
  effect: 'delete',
  idempotent: true,
  places: [CardStore],
  input: { card_id: z.int() },
  output: { card_id: z.number(), deleted: z.boolean() },
});

@Tool(tool)
export class DeleteCardTool {
  constructor(private readonly store: CardStore) {}

  async plan({ card_id }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    return {
      summary: `Deleted ${mentionStored(await this.store.require(card_id))}`,
      touches: storeCards.of([card_id]),
      preview: { card_id, deleted: true },
      apply: () => this.store.delete(card_id),
    };
  }
}
