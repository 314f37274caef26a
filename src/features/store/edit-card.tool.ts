import { z } from 'zod';
import { defineTool, type Input, type Output, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStore } from './card-store';

const tool = defineTool({
  name: 'edit_card',
  title: 'Edit a card in the built-in store',
  description:
    'Change the front, the back or both of a card in the built-in store, not Anki. Its schedule is kept.',
  effect: 'change',
  idempotent: true,
  concurrent: true,
  input: { card_id: z.int(), front: z.string().optional(), back: z.string().optional() },
  output: { card_id: z.number(), front: z.string(), back: z.string(), deck: z.string(), ...recorded },
});

@Tool(tool)
export class EditCardTool {
  constructor(
    private readonly store: CardStore,
    private readonly journal: Journal,
  ) {}

  run({ card_id, ...sides }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = { summary: `Edited store card ${card_id}`, touches: { storeCards: [card_id] } };
    return this.journal.record(plan, () => this.store.edit(card_id, sides));
  }
}
