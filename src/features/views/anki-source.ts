import { Injectable } from '@nestjs/common';
import { AnkiClient, deckCounts, DEFAULT_DECK_ID, isTopLevel, subtree, todaysTotal } from '../../anki';
import { Settings } from '../../config/settings';
import type { Plan } from '../../toolkit';
import { CardsService, planFlag, planSuspension } from '../cards';
import { DecksService } from '../decks';
import { CardMediaService, QueueService, RatingService } from '../review';
import { answerSide, questionSide } from './anki-side';
import type { DeckChoice, Replies, RequestFor } from './protocol';
import type { CardSource } from './source';

@Injectable()
export class AnkiSource implements CardSource {
  readonly place = AnkiClient;

  constructor(
    private readonly anki: AnkiClient,
    private readonly deckList: DecksService,
    private readonly queue: QueueService,
    private readonly cards: CardsService,
    private readonly media: CardMediaService,
    private readonly rating: RatingService,
    private readonly settings: Settings,
  ) {}

  /** Every deck that Anki's own list shows, after a choice of them all. */
  async decks(): Promise<DeckChoice[]> {
    const decks = await this.deckList.all();
    const counts = (await deckCounts(this.anki, decks)).filter(
      ({ deck, ownCards }) => deck.id !== DEFAULT_DECK_ID || ownCards > 0 || subtree(deck, decks).length > 1,
    );
    const choices = counts.map(({ deck, new: fresh, learning, review }): DeckChoice => ({
      scope: { source: 'anki', deck_name: deck.name },
      remaining: { new: fresh, learning, review },
    }));

    const roots = counts.filter(({ deck }) => isTopLevel(deck));
    if (roots.length < 2) return choices;
    return [{ scope: { source: 'anki' }, remaining: todaysTotal(roots) }, ...choices];
  }

  async next({ deck_name, skip, first }: RequestFor<'next'>): Promise<Replies['next']> {
    const { card: queued, remaining } = await this.queue.next({ deckName: deck_name, skip });
    const card = first === undefined ? queued : ((await this.cards.find([first]))[0] ?? queued);
    if (!card) return { question: null, remaining };

    const side = questionSide(card, await this.media.sounds(card));
    this.rating.markShown(card.cardId);
    const flag = this.settings.readOnly ? undefined : (card.flags ?? 0);
    return { question: { id: card.cardId, deck: card.deckName, reps: card.reps, flag, side }, remaining };
  }

  async answer({ card: id, typed }: RequestFor<'answer'>): Promise<Replies['answer']> {
    const card = await this.cards.get(id);
    const side = answerSide(card, await this.media.sounds(card), typed);
    return { side, intervals: Object.values((await this.cards.nextIntervals(card)) ?? {}) };
  }

  async planRating({ card, reps, grade }: RequestFor<'rate'>): Promise<Plan<object> | undefined> {
    return (await this.cards.get(card)).reps === reps ? this.rating.plan(card, grade) : undefined;
  }

  planSuspension({ card, suspended }: RequestFor<'suspend'>): Promise<Plan<object>> {
    return planSuspension(this.anki, [card], suspended);
  }

  planFlag({ card, flag }: RequestFor<'flag'>): Promise<Plan<object>> {
    return planFlag(this.anki, [card], flag);
  }
}
