import { z } from 'zod';
import { AnkiClient, deckCounts, type DeckCounts, isTopLevel, isWithin } from '../../anki';
import { defineTool, type Input, offset, type Output, page, sentences, Tool } from '../../toolkit';
import { DecksService } from '../decks';
import { cardStats, CardStatsService, counts, queueCounts } from './card-stats.service';
import { boundaries } from './distribution';

const PAGE_SIZE = 200;

const deckRow = z.object({ deck: z.string(), ...counts.shape });

const tool = defineTool({
  name: 'collection_stats',
  title: 'Statistics of the Anki collection',
  description: 'As deckStats, for the whole Anki collection, with a row per deck.',
  effect: 'read',
  input: { ease_buckets: boundaries, interval_buckets: boundaries, offset },
  output: { total_decks: z.number(), ...cardStats.shape, per_deck: z.array(deckRow) },
});

@Tool(tool)
export class CollectionStatsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly stats: CardStatsService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const queues = await deckCounts(this.anki, await this.decks.all());
    const topLevel = queues.filter(({ deck }) => isTopLevel(deck));
    const stats = await this.stats.of(undefined, topLevel, {
      ease: input.ease_buckets,
      intervals: input.interval_buckets,
    });
    const { items, message } = page(queues, PAGE_SIZE, input.offset);
    return {
      ...stats,
      total_decks: queues.length,
      per_deck: items.map((queue) => rowOf(queue, queues)),
      message: sentences(stats.message, message),
    };
  }
}

function rowOf(queue: DeckCounts, all: DeckCounts[]): z.input<typeof deckRow> {
  const total = all
    .filter(({ deck }) => isWithin(deck, queue.deck))
    .reduce((sum, { ownCards }) => sum + ownCards, 0);
  return { deck: queue.deck.name, ...queueCounts(total, [queue]) };
}
