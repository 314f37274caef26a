import { z } from 'zod';
import { AnkiClient } from '../../anki';
import {
  defineTool,
  type Input,
  nonBlank,
  offset,
  type Output,
  page,
  prose,
  success,
  Tool,
} from '../../toolkit';

const PAGE_SIZE = 200;

const tool = defineTool({
  name: 'guiBrowse',
  title: "Open Anki's Browser",
  description: "Show the user a search in Anki's Browser window. To only search, use findNotes.",
  effect: 'screen',
  input: {
    query: nonBlank,
    reorderCards: z.object({ order: z.enum(['ascending', 'descending']), columnId: z.string() }).optional(),
    offset,
  },
  output: { success, cardIds: z.array(z.number()), cardCount: z.number(), query: z.string(), message: prose },
});

@Tool(tool)
export class GuiBrowseTool {
  constructor(private readonly anki: AnkiClient) {}

  async run({ query, reorderCards, offset }: Input<typeof tool>): Promise<Output<typeof tool>> {
    // A malformed query would leave a warning box for the user to close.
    await this.anki.call('findCards', { query });
    const cards = await this.anki.call('guiBrowse', { query, reorderCards });
    const { items, message } = page(cards, PAGE_SIZE, offset);
    return { cardIds: items, cardCount: cards.length, query, message };
  }
}
