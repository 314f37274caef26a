import { z } from 'zod';
import { defineTool, type Input, type Output, prose, type Reply, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { listedCard, pageInput, pageLimit, pageOfCards } from './page';

const card = listedCard.extend({ reps: z.number(), suspended: z.number() });

const tool = defineTool({
  name: 'list_cards',
  title: 'List cards in the built-in store',
  description: 'List or search the built-in store, not Anki: newest first, suspended cards included.',
  effect: 'read',
  input: { ...pageInput, limit: pageLimit(50) },
  output: { cards: z.array(card), message: prose },
});

@Tool(tool)
export class ListCardsTool {
  constructor(private readonly store: CardStore) {}

  run({ q, deck, ...range }: Input<typeof tool>): Promise<Reply<Output<typeof tool>>> {
    return pageOfCards(this.store, { q, deck }, range, card);
  }
}
