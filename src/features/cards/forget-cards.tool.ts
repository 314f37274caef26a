import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, lookIfLost, QUEUE } from '../../anki';
import { Settings } from '../../config/settings';
import { defineWrite, ids, type Input, type PlanOf, success, Tool } from '../../toolkit';
import { cardType } from './card-words';
import { CardsService } from './cards.service';
import { mentionCards } from './mention';
import { resets } from './schedules.kind';
import { MAX_REWRITTEN_CARDS } from './schemas';
import { force, undoable } from './undoable';

const tool = defineWrite({
  name: 'forgetCards',
  title: 'Reset cards to new',
  description: 'Make Anki cards new again and unsuspend them. Their schedule is lost; the review log stays.',
  effect: 'change',
  idempotent: true,
  input: { cards: ids(MAX_REWRITTEN_CARDS), force },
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
  constructor(
    private readonly anki: AnkiClient,
    private readonly cards: CardsService,
    private readonly settings: Settings,
  ) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const cards = uniq(input.cards);
    const reset = (await this.cards.getAll(cards)).map((card) => ({
      cardId: card.cardId,
      previousState: cardType(card),
      previousIntervalDays: card.interval,
      reps: card.reps,
      lapses: card.lapses,
    }));
    const areNew = async (): Promise<boolean> =>
      (await this.cards.find(cards)).every(({ queue }) => queue === QUEUE.new);
    const undo = await undoable(this.anki, this.settings, { cards, erases: 'memory', force: input.force });
    return {
      summary: async () => `Reset ${await mentionCards(this.anki, cards)} to new`,
      touches: resets.of(undo.cards),
      preview: { cardsAffected: reset.length, reset, warning: undo.warning },
      apply: async (change) => {
        if (undo.warning) change.warn(undo.warning);
        await lookIfLost(this.anki.call('forgetCards', { cards }), areNew);
      },
    };
  }
}
