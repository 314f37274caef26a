import { z } from 'zod';
import { defineTool, ids, type Input, type Output, success, Tool } from '../../toolkit';
import { CardStateService } from './card-state.service';
import { cardType } from './card-values';
import { MAX_REWRITTEN_CARDS } from './schemas';

const tool = defineTool({
  name: 'forgetCards',
  title: 'Reset cards to new',
  description: 'Make cards new again and unsuspend them. Their schedule is lost; the review log stays.',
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
  },
});

@Tool(tool)
export class ForgetCardsTool {
  constructor(private readonly state: CardStateService) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { before } = await this.state.forget(input.cards);
    const reset = before.map((card) => ({
      cardId: card.cardId,
      previousState: cardType(card),
      previousIntervalDays: card.interval,
      reps: card.reps,
      lapses: card.lapses,
    }));
    return { cardsAffected: reset.length, reset };
  }
}
