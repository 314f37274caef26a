import { z } from 'zod';
import { defineTool, type Input, type Output, Tool } from '../../toolkit';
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
  output: { card_id: z.number(), front: z.string(), back: z.string(), deck: z.string() },
});

@Tool(tool)
export class EditCardTool {
  constructor(private readonly store: CardStore) {}

  run({ card_id, ...sides }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return this.store.edit(card_id, sides);
  }
}
