import { z } from 'zod';
import { defineTool, type Input, type Output, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStore } from './card-store';

const tool = defineTool({
  name: 'unsuspend_card',
  title: 'Unsuspend a card in the built-in store',
  description: 'Bring a suspended card of the built-in store, not Anki, back at its old due time.',
  effect: 'study',
  idempotent: true,
  concurrent: true,
  input: { card_id: z.int() },
  output: { card_id: z.number(), suspended: z.boolean(), ...recorded },
});

@Tool(tool)
export class UnsuspendCardTool {
  constructor(
    private readonly store: CardStore,
    private readonly journal: Journal,
  ) {}

  async run({ card_id }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = {
      summary: `Unsuspended store card ${card_id}`,
      touches: { storeCards: [card_id] },
      optional: true,
    };
    return this.journal.record(plan, async () => {
      await this.store.setSuspended([card_id], false);
      return { card_id, suspended: false };
    });
  }
}
