import { z } from 'zod';
import {
  count,
  defineTool,
  type Input,
  type Output,
  prose,
  type Reply,
  sentences,
  Tool,
} from '../../toolkit';
import { CardStore } from './card-store';
import { listedCard, pageInput, pageLimit, pageOfCards } from './page';
import { StoreQueue } from './store-queue';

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
  constructor(private readonly queue: StoreQueue) {}

  run({ q, deck, ...range }: Input<typeof dueCards>): Promise<Reply<Output<typeof dueCards>>> {
    const now = new Date();
    const atEnd = async (listed: number): Promise<string | undefined> => {
      const { due, newWaiting } = await this.queue.count({ q, deck }, now);
      return sentences(
        due > listed &&
          `Held back for now: ${count(due - listed, 'card')} that would follow another from the same entry. Ask again after a different card, or in 10 minutes.`,
        newWaiting > 0 && `Over today's limit (SRS_NEW_PER_DAY): ${count(newWaiting, 'new card')}.`,
      );
    };
    return pageOfCards(
      { find: (page) => this.queue.cards({ q, deck }, page, now), atEnd },
      range,
      listedCard,
    );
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
    return pageOfCards({ find: (page) => this.store.find({ q, deck }, page) }, range, card);
  }
}
