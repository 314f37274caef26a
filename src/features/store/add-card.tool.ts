import { z } from 'zod';
import { defineWrite, type Input, type Output, type PlanOf, Tool } from '../../toolkit';
import { buildCard, type Card } from './card';
import { CardStore } from './card-store';
import { storeCards } from './store-cards.kind';
import { mentionStored } from './studying';

const tool = defineWrite({
  name: 'add_card',
  title: 'Add a card to the built-in store',
  description:
    'Add a card to the built-in store, not Anki (for Anki use addNote). Keep back to a word or phrase. ' +
    'There are no decks: put the topic in the front, so that q finds it. To fix a card, use edit_card rather than adding another.',
  effect: 'add',
  places: [CardStore],
  input: { front: z.string(), back: z.string() },
  output: {
    card_id: z.number(),
    due: z.string(),
    stored_in: z.string(),
    duplicate_of: z.number().optional().describe('An older card with the same front'),
    similar: z.array(z.object({ card_id: z.number(), text: z.string() })).optional(),
  },
});

@Tool(tool)
export class AddCardTool {
  constructor(private readonly store: CardStore) {}

  plan(sides: Input<typeof tool>): PlanOf<typeof tool> {
    const draft = buildCard(sides, new Date());
    return {
      summary: `Added ${mentionStored(draft)}`,
      preview: async () => this.describe({ ...draft, card_id: 0 }, await this.store.idWithFront(draft.front)),
      apply: async (change) => {
        const { card, duplicateOf } = await this.store.add(draft.front, draft.back, new Date());
        change.added(storeCards.of([card.card_id]));
        return this.describe(card, duplicateOf);
      },
    };
  }

  private async describe(card: Card, duplicateOf?: number): Promise<Output<typeof tool>> {
    // The card may be in, so a failure here must not make the caller add it again.
    const matches = await this.store.similarTo(card).catch(() => []);
    return {
      card_id: card.card_id,
      due: card.due,
      stored_in: `the built-in store at ${this.store.place}, not Anki`,
      similar: matches.length > 0 ? matches.map(({ id, text }) => ({ card_id: id, text })) : undefined,
      ...(duplicateOf !== undefined && {
        duplicate_of: duplicateOf,
        warning: `Card ${duplicateOf} has the same front. If this was a correction, edit that card and delete this one.`,
      }),
    };
  }
}
