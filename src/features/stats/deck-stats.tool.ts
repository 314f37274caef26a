import { z } from 'zod';
import { AnkiClient, deckCounts, inDecks, subtree } from '../../anki';
import { defineTool, type Input, nonBlank, type Output, success, Tool } from '../../toolkit';
import { DecksService, requireDeck } from '../decks';
import { cardStats, CardStatsService } from './card-stats.service';
import { boundaries } from './distribution';

const tool = defineTool({
  name: 'deckStats',
  title: 'Statistics of a deck',
  description:
    "For a deck and its subdecks: counts (today's queue), states (all cards), ease, intervals and forecast (cards due on each of 30 days, from today). Buckets are ascending boundaries.",
  effect: 'read',
  toolsets: ['decks', 'stats', 'anki'],
  input: { deck: nonBlank, easeBuckets: boundaries, intervalBuckets: boundaries },
  output: { success, deck: z.string(), ...cardStats.shape },
});

@Tool(tool)
export class DeckStatsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly stats: CardStatsService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const decks = await this.decks.all();
    const deck = requireDeck(input.deck, decks);
    const buckets = { ease: input.easeBuckets, intervals: input.intervalBuckets };
    const stats = await this.stats.of(
      inDecks(subtree(deck, decks)),
      await deckCounts(this.anki, [deck]),
      buckets,
    );
    return { deck: deck.name, ...stats };
  }
}
