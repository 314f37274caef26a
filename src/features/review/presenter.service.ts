import type { ImageContent } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { CardInfo } from '../../anki';
import { isSpeech } from '../../content/sounds';
import { count, sentences } from '../../toolkit';
import { CardsService, cardType, easeFactor, type NextCard, type ShownCard, textOf } from '../cards';
import { CardReader, fieldsToJudgeBy, type ReadCard, warningAbout } from '../reading';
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
    private readonly reader: CardReader,
    private readonly media: CardMediaService,
    private readonly queue: QueueService,
    private readonly rating: RatingService,
  ) {}

  async show(
    id: number,
    withAnswer: boolean,
  ): Promise<Shown<ShownCard> & { card: CardInfo; read: ReadCard }> {
    const [card, extras] = await Promise.all([this.cards.get(id), this.extrasOf(id)]);
    const read = await this.reader.read(card, { withAnswer });
    return { card, read, ...(await this.describe(card, read, extras)) };
  }

  async next(request: NextRequest): Promise<Shown<NextCard>> {
    const { card, following, remaining, order } = await this.queue.next(request);
    if (!card) {
      const left = remaining.new + remaining.learning + remaining.review;
      const message =
        left > 0
          ? `Only the ${count(left, 'card')} passed over by skip or text_only can still be studied.`
          : `Nothing more is due for now${request.query ? ' among the matches of query' : ''}.`;
      return { data: { card: null, remaining, order, message }, images: [] };
    }
    setRecent(this.served, card.cardId, request);
    const [read, extras] = await Promise.all([
      this.reader.read(card, { withAnswer: false }),
      this.extrasOf(card.cardId),
    ]);
    const { data, images } = await this.describe(card, read, extras);
    this.queue.readAhead(card, following);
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
    read: ReadCard,
    extras: Partial<ShownCard>,
  ): Promise<Shown<ShownCard>> {
    const withAnswer = read.back !== undefined;
    const [{ pictures, problems }, sounds] = await Promise.all([
      this.media.pictures(card, read),
      this.media.sounds(card),
    ]);
    // A person hears speech, but never sees a file's name, which can give the answer away.
    const audio = [...new Set(withAnswer ? [...sounds.q, ...sounds.a] : sounds.q.filter(isSpeech))];
    if (!withAnswer) this.rating.markShown(card.cardId);

    const data = {
      ...textOf(card, read),
      fields: fieldsToJudgeBy(card, read),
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
      warning: sentences(warningAbout(card, read), ...problems),
    };
    return { data, images: pictures.map((picture) => ({ type: 'image', ...picture })) };
  }
}
