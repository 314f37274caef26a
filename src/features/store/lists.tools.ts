import { z } from 'zod';
import { defineTool, type Input, type Output, prose, type Reply, Tool } from '../../toolkit';
import { CardStore } from './card-store';
import { listedCard, pageInput, pageLimit, pageOfCards } from './page';

const dueCards = defineTool({
  name: 'due_cards',
  title: 'Due cards in the built-in store',
  description:
    'Cards due now in the built-in store, not Anki, earliest first. ' +
    'Ask the front, keep the back hidden until the user has answered, then call grade_card.',
  effect: 'read',
  input: { ...pageInput, limit: pageLimit(20) },
  output: { cards: z.array(listedCard), message: prose },
});

@Tool(dueCards)
export class DueCardsTool {
  constructor(private readonly store: CardStore) {}

  run({ q, deck, ...range }: Input<typeof dueCards>): Promise<Reply<Output<typeof dueCards>>> {
    return pageOfCards(this.store, { q, deck, dueBy: new Date() }, range, listedCard);
  }
}

const card = listedCard.extend({ reps: z.number(), suspended: z.number() });

const listCards = defineTool({
  name: 'list_cards',
  title: 'List cards in the built-in store',
  description: 'List or search the built-in store, not Anki: newest first, suspended cards included.',
  effect: 'read',
  input: { ...pageInput, limit: pageLimit(50) },
  output: { cards: z.array(card), message: prose },
});

@Tool(listCards)
export class ListCardsTool {
  constructor(private readonly store: CardStore) {}

  run({ q, deck, ...range }: Input<typeof listCards>): Promise<Reply<Output<typeof listCards>>> {
    return pageOfCards(this.store, { q, deck }, range, card);
  }
}
