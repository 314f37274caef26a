import { z } from 'zod';
import { defineWrite, type Input, mapPlan, type PlanOf, quoteAll, sentences, Tool } from '../../../toolkit';
import { dailyCost, Forecaster } from '../../planning';
import { CardStore, planEntries, storedIn } from '../../store';

const MAX_ENTRIES = 500;

const tool = defineWrite({
  name: 'add_cards',
  title: 'Add cards to the built-in store',
  description:
    'add_card for many, skipping duplicates. reversed also asks back to front. A front with {{c1::gaps}} needs no back.',
  effect: 'add',
  idempotent: true,
  toolsets: ['store'],
  places: [CardStore],
  input: {
    cards: z
      .array(z.object({ front: z.string(), back: z.string().optional() }))
      .min(1)
      .max(MAX_ENTRIES),
    reversed: z.boolean().optional(),
  },
  output: {
    created: z.number(),
    skipped: z.number().describe('Cards with the front and back of an earlier one'),
    card_ids: z.array(z.number()),
    stored_in: z.string(),
    daily_cost: dailyCost,
  },
});

/** It is not with the store's other tools because it forecasts, and planning builds on the store. */
@Tool(tool)
export class AddCardsTool {
  constructor(
    private readonly store: CardStore,
    private readonly forecaster: Forecaster,
  ) {}

  plan({ cards, reversed }: Input<typeof tool>): PlanOf<typeof tool> {
    const entries = cards.map((card, index) => ({ ...card, reversed, where: `cards[${index}]` }));
    const plan = mapPlan(
      planEntries(this.store, entries),
      async ({ created, skipped, card_ids, sameFront, warning }) => ({
        ...{ created, skipped, card_ids, stored_in: await storedIn(this.store) },
        warning: sentences(
          sameFront.length > 0 &&
            `Older cards have the same front and another back: ${quoteAll(sameFront)}. If these were corrections, edit those and delete the new ones.`,
          warning,
        ),
      }),
    );
    return this.forecaster.withCost(plan, ({ created }) => ({ cards: created, source: 'store' }));
  }
}
