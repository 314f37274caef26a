import { z } from 'zod';
import { defineTool, type Input, type Output, prose, type Reply, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { listedCard, pageInput, pageLimit, pageOfCards } from './page';

const tool = defineTool({
  name: 'due_cards',
  title: 'Due cards in the built-in store',
  description:
    'Cards due now in the built-in store, not Anki, earliest first. ' +
    'Ask the front, keep the back hidden until the user has answered, then call grade_card.',
  effect: 'read',
  input: { ...pageInput, limit: pageLimit(20) },
  output: { cards: z.array(listedCard), message: prose },
});

@Tool(tool)
export class DueCardsTool {
  constructor(private readonly store: CardStore) {}

  run({ q, deck, ...range }: Input<typeof tool>): Promise<Reply<Output<typeof tool>>> {
    return pageOfCards(this.store, { q, deck, dueBy: new Date() }, range, listedCard);
  }
}
