import { z } from 'zod';
import { defineTool, type Input, type Output, quote, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { CardStore } from './card-store';

const tool = defineTool({
  name: 'add_card',
  title: 'Add a card to the built-in store',
  description:
    'Add a card to the built-in store, not Anki (for Anki use addNote). Keep back to a word or phrase. ' +
    'There are no decks: put the topic in the front, so that q finds it. To fix a card, use edit_card rather than adding another.',
  effect: 'add',
  concurrent: true,
  input: { front: z.string(), back: z.string() },
  output: {
    card_id: z.number(),
    due: z.string(),
    stored_in: z.string(),
    duplicate_of: z.number().optional().describe('An older card with the same front'),
    similar: z.array(z.object({ card_id: z.number(), text: z.string() })).optional(),
    ...recorded,
  },
});

@Tool(tool)
export class AddCardTool {
  constructor(
    private readonly store: CardStore,
    private readonly journal: Journal,
  ) {}

  async run({ front, back }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return this.journal.record({ summary: `Added the store card ${quote(front)}` }, async (change) => {
      const { card, duplicateOf } = await this.store.add(front, back, new Date());
      change.added({ storeCards: [card.card_id] });
      // The card is in, so a failure here must not make the caller add it again.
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
    });
  }
}
