import { z } from 'zod';
import { messageOf } from '../../errors';
import { defineTool, id, type Input, type Output, prose, Reply, success, Tool } from '../../toolkit';
import { DecksService } from '../decks/decks.service';
import { recorded } from '../history/journal';
import { easeFactor, QUEUE, ratingName, waitOf } from '../cards/card-words';
import { PresenterService } from './presenter.service';
import { RatingService } from './rating.service';
import { deckName, nextCard } from './schemas';

const tool = defineTool({
  name: 'rate_card',
  title: 'Rate a card',
  description:
    'Record a review in Anki: 1 Again, 2 Hard, 3 Good, 4 Easy. Each call is one review, so rate once, when the user agrees. next also returns the next card, from deck_name or as next_card last chose.',
  effect: 'study',
  input: { card_id: id, rating: z.int().min(1).max(4), next: z.boolean().optional(), deck_name: deckName },
  output: {
    success,
    cardId: z.number(),
    rating: z.number(),
    ratingDescription: z.string(),
    nextReview: z
      .object({ interval: z.number(), due: z.number(), factor: z.number(), dueIn: z.string().optional() })
      .nullable(),
    next: nextCard.optional(),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class RateCardTool {
  constructor(
    private readonly rating: RatingService,
    private readonly presenter: PresenterService,
    private readonly decks: DecksService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Reply<Output<typeof tool>>> {
    const { card_id: cardId, rating, deck_name } = input;
    // A misspelt deck is refused before the rating, so that the call can be repeated.
    if (input.next && deck_name) await this.decks.tree(deck_name);

    const { before, after, changeId, warning } = await this.rating.rate(cardId, rating);
    // Such a card is back on its old schedule, where its interval is not its wait.
    const isPreviewOver = after?.reps === before.reps && after.queue !== QUEUE.preview;
    const message = isPreviewOver
      ? 'Its filtered deck only previews, so the schedule is unchanged.'
      : undefined;
    const dueIn = after && !isPreviewOver ? waitOf(after, Date.now()) : undefined;
    const nextReview = after
      ? { interval: after.interval, due: after.due, factor: easeFactor(after), dueIn }
      : null;
    const rated = {
      cardId,
      rating,
      ratingDescription: ratingName(rating),
      nextReview,
      message,
      changeId,
      warning,
    };
    if (!input.next) return new Reply(rated);

    try {
      const { data, images } = await this.presenter.after(cardId, deck_name);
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
