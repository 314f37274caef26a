import { z } from 'zod';
import { defineWrite, type Input, mapPlan, type Output, type PlanOf, sentences, Tool } from '../../toolkit';
import { type Added, planEntries, storedIn } from './adding';
import { CardStore } from './card-store';

const tool = defineWrite({
  name: 'add_card',
  title: 'Add a card to the built-in store',
  description:
    'Add a card to the built-in store, not Anki (for Anki use addNote). Keep back to a word or phrase. ' +
    'There are no decks: put the topic in the front, so that q finds it. To fix a card, use edit_card rather than adding another.',
  effect: 'add',
  places: [CardStore],
  input: { front: z.string(), back: z.string().optional(), reversed: z.boolean().optional() },
  output: {
    card_id: z.number(),
    card_ids: z.array(z.number()).optional().describe('When it made several cards'),
    due: z.string(),
    stored_in: z.string(),
    duplicate_of: z.number().optional().describe('An older card with the same front'),
    similar: z.array(z.object({ card_id: z.number(), text: z.string() })).optional(),
  },
});

@Tool(tool)
export class AddCardTool {
  constructor(private readonly store: CardStore) {}

  plan(entry: Input<typeof tool>): PlanOf<typeof tool> {
    const plan = planEntries(this.store, [entry], { keepDuplicates: true });
    return mapPlan(plan, (added) => this.describe(entry, added));
  }

  private async describe(
    { front, back = '' }: Input<typeof tool>,
    { cards, card_ids, sameFront: [duplicateOf], warning }: Added,
  ): Promise<Output<typeof tool>> {
    // The card may be in, so a failure here must not make the caller add it again.
    const matches = await this.store.similarTo({ front, back }, card_ids).catch(() => []);
    return {
      card_id: card_ids[0] ?? 0,
      card_ids: card_ids.length > 1 ? card_ids : undefined,
      due: cards[0]?.due ?? '',
      stored_in: await storedIn(this.store),
      similar: matches.length > 0 ? matches.map(({ id, text }) => ({ card_id: id, text })) : undefined,
      ...(duplicateOf !== undefined && { duplicate_of: duplicateOf }),
      warning: sentences(
        duplicateOf !== undefined &&
          `Card ${duplicateOf} has the same front. If this was a correction, edit that card and delete this one.`,
        warning,
      ),
    };
  }
}
