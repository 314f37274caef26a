import { z } from 'zod';
import { parentName } from '../../anki/decks';
import { defineTool, type Input, nonBlank, type Output, quote, success, Tool } from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { cleanDeckName, DecksService, findDeck } from './decks.service';

const tool = defineTool({
  name: 'createDeck',
  title: 'Create a deck',
  description: 'Create an empty Anki deck. "Parent::Child" nests, to any depth.',
  effect: 'add',
  idempotent: true,
  input: { deckName: nonBlank },
  output: {
    success,
    deckId: z.number(),
    deckName: z.string(),
    created: z.boolean(),
    exists: z.boolean().optional(),
    parentDeck: z.string().optional(),
    childDeck: z.string().optional(),
    parentExisted: z.boolean().optional(),
    ...recorded,
  },
});

@Tool(tool)
export class CreateDeckTool {
  constructor(
    private readonly decks: DecksService,
    private readonly journal: Journal,
  ) {}

  async run({ deckName }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const plan = {
      summary: `Created the deck ${quote(deckName)}`,
      touches: { decks: [cleanDeckName(deckName)] },
    };
    return this.journal.record(plan, async () => {
      const before = await this.decks.all();
      const deck = findDeck(deckName, before) ?? (await this.decks.create(deckName));
      const existed = before.some(({ id }) => id === deck.id);
      const parentDeck = parentName(deck.name);
      return {
        deckId: deck.id,
        deckName: deck.name,
        created: !existed,
        exists: existed || undefined,
        ...(parentDeck && {
          parentDeck,
          childDeck: deck.name.slice(`${parentDeck}::`.length),
          parentExisted: findDeck(parentDeck, before) !== undefined,
        }),
      };
    });
  }
}
