import { z } from 'zod';
import { defineTool, type Input, type Output, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStore } from './card-store';

const tool = defineTool({
  name: 'delete_card',
  title: 'Delete a card from the built-in store',
  description: 'Delete a card from the built-in store, not Anki. To only set it aside, use suspend_card.',
  effect: 'delete',
  idempotent: true,
  concurrent: true,
  input: { card_id: z.int() },
  output: { card_id: z.number(), deleted: z.boolean(), ...recorded },
});

@Tool(tool)
export class DeleteCardTool {
  constructor(
    private readonly store: CardStore,
    private readonly journal: Journal,
  ) {}

  async run({ card_id }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = { summary: `Deleted store card ${card_id}`, touches: { storeCards: [card_id] } };
    return this.journal.record(plan, async () => {
      await this.store.delete(card_id);
      return { card_id, deleted: true };
    });
  }
}
