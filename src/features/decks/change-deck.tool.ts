import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { cardIds } from '../../anki/search';
import { InputError } from '../../errors';
import {
  count,
  defineTool,
  ids,
  type Input,
  nonBlank,
  type Output,
  prose,
  quote,
  quoteAll,
  success,
  Tool,
} from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { cleanDeckName, DecksService } from './decks.service';

const tool = defineTool({
  name: 'changeDeck',
  title: 'Move cards to a deck',
  description: 'Move cards (card ids, not note ids) to a deck, creating it if missing. Scheduling is kept.',
  effect: 'change',
  idempotent: true,
  input: { cards: ids(100_000), deck: nonBlank },
  output: { success, cardsAffected: z.number(), targetDeck: z.string(), message: prose, ...recorded },
});

@Tool(tool)
export class ChangeDeckTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const cards = [...new Set(input.cards)];
    const found = new Set(await this.anki.call('findCards', { query: cardIds(cards) }));
    const unknown = cards.filter((card) => !found.has(card));
    if (unknown.length > 0) {
      throw new InputError(
        `No card has the id ${quoteAll(unknown)}, so nothing was moved. notesInfo gives a note's card ids.`,
      );
    }

    const plan = {
      summary: `Moved cards to ${quote(input.deck)}`,
      touches: { cardDecks: cards, decks: [cleanDeckName(input.deck)] },
    };
    return this.journal.record(plan, async () => {
      const [deck, homes] = await Promise.all([
        this.decks.ensure(input.deck),
        this.anki.call('getDecks', { cards }),
      ]);
      const moving = Object.entries(homes).flatMap(([name, its]) => (name === deck.name ? [] : its));
      if (moving.length > 0) await this.anki.call('changeDeck', { cards: moving, deck: deck.name });

      const stayed = cards.length - moving.length;
      const message = stayed > 0 ? `${count(stayed, 'card')} already there.` : undefined;
      return {
        cardsAffected: moving.length,
        targetDeck: deck.name,
        message: deck.created ? 'The deck was created.' : message,
      };
    });
  }
}
