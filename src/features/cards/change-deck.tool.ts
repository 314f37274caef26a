import { z } from 'zod';
import { AnkiClient, requireCards } from '../../anki';
import { count, defineWrite, ids, nonBlank, prose, quote, success, Tool } from '../../toolkit';
import type { Input, PlanOf } from '../../toolkit';
import { cleanDeckName, DecksService } from '../decks';
import { cardDecks } from './card-decks.kind';
import { mentionCards } from './mention';

const tool = defineWrite({
  name: 'changeDeck',
  title: 'Move cards to a deck',
  description: 'Move cards (card ids, not note ids) to a deck, creating it if missing. Scheduling is kept.',
  effect: 'change',
  idempotent: true,
  toolsets: ['decks', 'anki'],
  input: { cards: ids(100_000), deck: nonBlank },
  output: { success, cardsAffected: z.number(), targetDeck: z.string(), message: prose },
});

@Tool(tool)
export class ChangeDeckTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
  ) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const cards = await requireCards(this.anki, input.cards);
    const [home, byDeck] = await Promise.all([
      this.decks.findHome(input.deck),
      this.anki.call('getDecks', { cards }),
    ]);
    const name = home?.name ?? cleanDeckName(input.deck);
    const moving = Object.entries(byDeck).flatMap(([deck, its]) => (deck === name ? [] : its));
    const stayed = cards.length - moving.length;
    const message = stayed > 0 ? `${count(stayed, 'card')} already there.` : undefined;
    return {
      summary: async () => `Moved ${await mentionCards(this.anki, moving)} to ${quote(name)}`,
      touches: cardDecks.of(moving),
      preview: {
        cardsAffected: moving.length,
        targetDeck: name,
        message: home ? message : 'The deck was created.',
      },
      apply: async (change) => {
        const deck = home ?? (await this.decks.create(name, change));
        if (moving.length > 0) await this.anki.call('changeDeck', { cards: moving, deck: deck.name });
        return { targetDeck: deck.name };
      },
    };
  }
}
