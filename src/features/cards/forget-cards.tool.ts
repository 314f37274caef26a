import { z } from 'zod';
import { defineTool, ids, type Input, type Output, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStateService } from './card-state.service';
import { cardType } from './card-words';
import { MAX_REWRITTEN_CARDS } from '../review/schemas';

const tool = defineTool({
  name: 'forgetCards',
  title: 'Reset cards to new',
  description: 'Make Anki cards new again and unsuspend them. Their schedule is lost; the review log stays.',
  effect: 'change',
  idempotent: true,
  input: { cards: ids(MAX_REWRITTEN_CARDS) },
  output: {
    success,
    cardsAffected: z.number(),
    reset: z.array(
      z.object({
        cardId: z.number(),
        previousState: z.string(),
        previousIntervalDays: z.number(),
        reps: z.number(),
        lapses: z.number(),
      }),
    ),
    ...recorded,
  },
});

@Tool(tool)
export class ForgetCardsTool {
  constructor(
    private readonly state: CardStateService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = { summary: 'Reset cards to new', touches: { resets: input.cards } };
    return this.journal.record(plan, async () => {
      const { before } = await this.state.forget(input.cards);
      const reset = before.map((card) => ({
        cardId: card.cardId,
        previousState: cardType(card),
        previousIntervalDays: card.interval,
        reps: card.reps,
        lapses: card.lapses,
      }));
      return { cardsAffected: reset.length, reset };
    });
  }
}
