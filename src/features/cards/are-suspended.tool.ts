import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { defineTool, ids, type Input, type Output, success, Tool } from '../../toolkit';
import { MAX_CARD_IDS, suspensionOutput } from './schemas';

const tool = defineTool({
  name: 'areSuspended',
  title: 'Check whether cards are suspended',
  description: 'Whether each Anki card is suspended; null for an unknown id.',
  effect: 'read',
  input: { cards: ids(MAX_CARD_IDS) },
  output: {
    success,
    cards: suspensionOutput.cards,
    total: z.number(),
    suspendedCount: z.number(),
    unsuspendedCount: z.number(),
    missingCount: z.number(),
  },
});

@Tool(tool)
export class AreSuspendedTool {
  constructor(private readonly anki: AnkiClient) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const states = await this.anki.call('areSuspended', { cards: input.cards });
    const tally = (wanted: boolean | null): number => states.filter((state) => state === wanted).length;
    return {
      cards: input.cards.map((cardId, index) => ({ cardId, suspended: states[index] ?? null })),
      total: states.length,
      suspendedCount: tally(true),
      unsuspendedCount: tally(false),
      missingCount: tally(null),
    };
  }
}
