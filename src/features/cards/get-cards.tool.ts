import { z } from 'zod';
import { allOf, Collection } from '../../collection';
import { defineTool, type Input, type Pace, type PageOf, type Pager, sentences, Tool } from '../../toolkit';
import { warningAboutList } from '../card-text';
import { DecksService } from '../decks';
import { CardsService } from './cards.service';
import { searchQuery } from './choice';
import { deckName, listInput, listOutput } from './schemas';

const SEARCHES = {
  due: 'is:due',
  new: 'is:new -is:suspended',
  learning: 'is:learn -is:suspended',
  suspended: 'is:suspended',
  buried: 'is:buried',
};

const tool = defineTool({
  name: 'get_cards',
  title: 'List cards by state',
  description: 'List cards in a state, oldest first, ignoring daily limits.',
  effect: 'read',
  input: {
    deck_name: deckName,
    query: searchQuery,
    card_state: z.enum(['due', 'new', 'learning', 'suspended', 'buried']).default('due'),
    ...listInput,
    include_answer: z.boolean().optional(),
  },
  output: listOutput,
});

@Tool(tool)
export class GetCardsTool {
  constructor(
    private readonly collection: Collection,
    private readonly decks: DecksService,
    private readonly cards: CardsService,
  ) {}

  async run(input: Input<typeof tool>, _pace: Pace, pager: Pager): Promise<PageOf<typeof tool>> {
    const query = allOf(
      await this.decks.searchTerm(input.deck_name),
      SEARCHES[input.card_state],
      input.query,
    );
    const found = (await this.collection.call('findCards', { query })).sort((a, b) => a - b);
    const page = pager.page(found, input.limit);
    const cards = await this.cards.list(page.items, input.include_answer ?? false);
    return page.result(cards, (shown, message) => ({
      cards: shown,
      total: found.length,
      returned: shown.length,
      message: sentences(message, warningAboutList(shown)),
    }));
  }
}
