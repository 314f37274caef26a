import { z } from 'zod';
import { messageOf } from '../../errors';
import { defineWrite, id, type Input, type Output, type PlanOf, Reply, success, Tool } from '../../toolkit';
import { deckName, nextCard } from '../cards';
import { DecksService } from '../decks';
import { PresenterService } from './presenter.service';
import { ratedShape, RatingService } from './rating.service';

const tool = defineWrite({
  name: 'rate_card',
  title: 'Rate a card',
  description:
    'Record a review in Anki: 1 Again, 2 Hard, 3 Good, 4 Easy. Each call is one review, so rate once, when the user agrees. next also returns the next card, from deck_name or as next_card last chose.',
  effect: 'study',
  input: { card_id: id, rating: z.int().min(1).max(4), next: z.boolean().optional(), deck_name: deckName },
  output: { success, ...ratedShape, next: nextCard.optional() },
});

@Tool(tool)
export class RateCardTool {
  constructor(
    private readonly rating: RatingService,
    private readonly presenter: PresenterService,
    private readonly decks: DecksService,
  ) {}

  async plan({ card_id, rating, next, deck_name }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    // A misspelt deck is refused before the rating, so that the call can be repeated.
    if (next && deck_name) await this.decks.tree(deck_name);
    const plan = await this.rating.plan(card_id, rating);
    return next ? { ...plan, reply: (rated) => this.withNext(rated, deck_name) } : plan;
  }

  private async withNext(rated: Output<typeof tool>, deckName?: string): Promise<Reply<Output<typeof tool>>> {
    try {
      const { data, images } = await this.presenter.after(rated.cardId, deckName);
      return new Reply({ ...rated, next: data }, { content: images });
    } catch (error) {
      // An error here would invite a second rating.
      return new Reply({
        ...rated,
        message: `Rated, but call next_card for the next one. ${messageOf(error)}`,
      });
    }
  }
}
