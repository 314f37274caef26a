import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { cardIds } from '../../anki/search';
import { defineTool, ids, type Input, type Output, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { unknownCards } from './cards.service';

const tool = defineTool({
  name: 'bury_cards',
  title: 'Bury cards until tomorrow',
  description:
    'Hide cards until tomorrow, or bring them back today with unbury. Suspended cards stay suspended.',
  effect: 'study',
  only: 'collection',
  idempotent: true,
  input: { cards: ids(100_000), unbury: z.boolean().default(false) },
  output: {
    success,
    cardsChanged: z.number(),
    unchanged: z.array(z.number()).describe('Already as asked'),
    suspended: z.array(z.number()),
    ...recorded,
  },
});

@Tool(tool)
export class BuryCardsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly journal: Journal,
  ) {}

  async run({ cards, unbury }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const found = new Set(await this.anki.call('findCards', { query: cardIds(cards) }));
    const unknown = cards.filter((card) => !found.has(card));
    if (unknown.length > 0) throw unknownCards(unknown);
    const plan = {
      summary: unbury ? 'Unburied cards' : 'Buried cards',
      touches: { cardMarks: cards },
      optional: true,
    };
    return this.journal.record(plan, async () => {
      const { changed, unchanged, suspended } = await this.anki.call('buryCards', { cards, unbury });
      return { cardsChanged: changed.length, unchanged, suspended };
    });
  }
}
