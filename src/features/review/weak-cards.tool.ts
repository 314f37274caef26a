import { z } from 'zod';
import { allOf, AnkiClient, type CardInfo, narrowSearch, QUEUE, SLACK } from '../../anki';
import { defineTool, type Input, type Output, page, sentences, Tool } from '../../toolkit';
import { CardsService, deckName, listedCard, listInput, listOutput, searchQuery } from '../cards';
import { DecksService } from '../decks';
import { FEW_CARDS_MS, warningAboutList } from '../reading';

const RECENT_RATINGS = 8;
/** Fewest lapses to let through, negated so that the bounds rise. */
const LADDER = [-100_000, -32, -16, -8, -6, -4, -2, -1];

const weakCard = listedCard.omit({ due: true, due_date: true, factor: true }).extend({
  noteId: z.number(),
  lapses: z.number(),
  reviews: z.number(),
  recentRatings: z.array(z.number()),
  suspended: z.boolean().optional(),
});

const tool = defineTool({
  name: 'weak_cards',
  title: 'Most-forgotten cards',
  description:
    'The Anki cards forgotten most often, to explain or rewrite. Gives their answers, lapses and recent ratings (1 Again to 4 Easy, newest last).',
  effect: 'read',
  input: { deck_name: deckName, query: searchQuery, ...listInput },
  output: { ...listOutput, cards: z.array(weakCard) },
});

@Tool(tool)
export class WeakCardsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly cards: CardsService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { limit, offset = 0 } = input;
    const decks = await this.decks.searchTerm(input.deck_name);
    const lapsedAtLeast = async (lapses: number): Promise<number[]> => {
      const found = await this.anki.call('findCards', {
        query: allOf(decks, input.query, `prop:lapses>=${lapses}`),
      });
      return found.sort((a, b) => a - b);
    };
    const [all, worst] = await Promise.all([
      lapsedAtLeast(1),
      narrowSearch((bound) => lapsedAtLeast(-bound), LADDER, offset + limit),
    ]);

    // Past the slack, the cards left all have the same number of lapses.
    const candidates = await this.cards.find(worst.ids.slice(0, offset + limit + SLACK));
    candidates.sort((a, b) => b.lapses - a.lapses || a.cardId - b.cardId);
    const { items, message } = page(candidates, limit, offset, all.length);
    const cards = await this.describe(items);
    return {
      cards,
      total: all.length,
      returned: items.length,
      message: sentences(message, warningAboutList(cards)),
    };
  }

  private async describe(cards: CardInfo[]): Promise<z.output<typeof weakCard>[]> {
    const cardIds = cards.map(({ cardId }) => cardId);
    const [listed, log, memory] = await Promise.all([
      this.cards.listed(cards, true, FEW_CARDS_MS),
      this.anki.call('getReviewsOfCards', { cards: cardIds }),
      this.cards.memory(cardIds),
    ]);
    return cards.map((card, index) => {
      const answers = (log[card.cardId] ?? []).filter(({ ease }) => ease > 0).sort((a, b) => a.id - b.id);
      return {
        ...listed[index]!,
        ...memory.get(card.cardId),
        noteId: card.note,
        lapses: card.lapses,
        reviews: card.reps,
        recentRatings: answers.slice(-RECENT_RATINGS).map(({ ease }) => ease),
        suspended: card.queue === QUEUE.suspended || undefined,
      };
    });
  }
}
