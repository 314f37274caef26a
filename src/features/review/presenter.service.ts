import type { ImageContent } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { CardInfo } from '../../anki';
import { count, sentences } from '../../toolkit';
import { CardsService, cardType, easeFactor, type NextCard, type ShownCard, textOf } from '../cards';
import { CardMediaService } from './card-media.service';
import { type NextRequest, QueueService } from './queue.service';
import { RatingService } from './rating.service';
import { setRecent } from './recent';

export interface Shown<T> {
  data: T;
  images: ImageContent[];
}

/** Cards as an assistant is shown them, one at a time. */
@Injectable()
export class PresenterService {
  /** How each recent card was chosen. Several sittings may go on at once. */
  private readonly served = new Map<number, NextRequest>();

  constructor(
    private readonly cards: CardsService,
    private readonly media: CardMediaService,
    private readonly queue: QueueService,
    private readonly rating: RatingService,
  ) {}

  async show(id: number, withAnswer: boolean): Promise<Shown<ShownCard> & { card: CardInfo }> {
    const [card, extras] = await Promise.all([this.cards.get(id), this.extrasOf(id)]);
    return { card, ...(await this.describe(card, extras, withAnswer)) };
  }

  async next(request: NextRequest): Promise<Shown<NextCard>> {
    const { card, remaining, order } = await this.queue.next(request);
    if (!card) {
      const left = remaining.new + remaining.learning + remaining.review;
      const message =
        left > 0
          ? `Only the ${count(left, 'card')} passed over by skip or text_only can still be studied.`
          : 'Nothing more is due for now.';
      return { data: { card: null, remaining, order, message }, images: [] };
    }
    setRecent(this.served, card.cardId, request);
    const { data, images } = await this.describe(card, await this.extrasOf(card.cardId), false);
    return { data: { card: data, remaining, order }, images };
  }

  /** The card after a rated one, chosen as that one was: the same deck, skips and `textOnly`. */
  after(cardId: number, deckName?: string): Promise<Shown<NextCard>> {
    const request = this.served.get(cardId) ?? {};
    return this.next({ ...request, deckName: deckName ?? request.deckName });
  }

  private async extrasOf(id: number): Promise<Partial<ShownCard>> {
    const [tags, memory] = await Promise.all([this.cards.tags(id), this.cards.memory([id])]);
    return { tags, ...memory.get(id) };
  }

  private async describe(
    card: CardInfo,
    extras: Partial<ShownCard>,
    withAnswer: boolean,
  ): Promise<Shown<ShownCard>> {
    const [{ pictures, problems }, sounds] = await Promise.all([
      this.media.pictures(card, withAnswer),
      this.media.sounds(card),
    ]);
    const text = textOf(card, withAnswer);
    if (text.front === '' || text.back === '') {
      problems.push('A side is blank, or drawn by a script that only Anki runs. notesInfo has the fields.');
    }
    const audio = [...new Set(withAnswer ? [...sounds.q, ...sounds.a] : sounds.q)];
    if (!withAnswer) this.rating.markShown(card.cardId);

    const data = {
      ...text,
      ...extras,
      currentInterval: card.interval,
      easeFactor: easeFactor(card),
      reviews: card.reps,
      lapses: card.lapses,
      cardType: cardType(card),
      noteId: card.note,
      flag: card.flags || undefined,
      audio: audio.length > 0 ? audio : undefined,
      nextIntervals: withAnswer ? await this.cards.nextIntervals(card) : undefined,
      warning: sentences(...problems),
    };
    return { data, images: pictures.map((picture) => ({ type: 'image', ...picture })) };
  }
}
