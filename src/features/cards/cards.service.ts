import { Injectable } from '@nestjs/common';
import { Collection, cardIds, type CardInfo, unknownCards } from '../../collection';
import { shortened } from '../../toolkit';
import { CardReader, isDoubtful, type ReadCard } from '../card-text';
import { easeFactor } from './card-words';
import { dueDates } from './due-dates';
import type { CardText, ListedCard, ShownCard } from './schemas';

const MAX_LISTED_CHARACTERS = 2000;
const MAX_SHOWN_CHARACTERS = 50_000;

type Memory = Pick<CardText, 'stabilityDays' | 'recallProbability'>;

/** Reads cards. */
@Injectable()
export class CardsService {
  /** When cards were last listed, which is when a quiz from a list begins. */
  listedAt = 0;

  constructor(
    private readonly collection: Collection,
    private readonly reader: CardReader,
  ) {}

  async get(id: number): Promise<CardInfo> {
    return (await this.getAll([id]))[0] as CardInfo;
  }

  /** All of the cards, or an error that names those that do not exist. */
  async getAll(ids: number[]): Promise<CardInfo[]> {
    const cards = await this.collection.call('cardsInfo', { cards: ids });
    const unknown = ids.filter((_, index) => !cards[index]);
    if (unknown.length > 0) throw unknownCards(unknown);
    return cards.filter((card) => card !== undefined);
  }

  /** Those of the cards that exist. */
  async find(ids: number[]): Promise<CardInfo[]> {
    if (ids.length === 0) return [];
    return (await this.collection.call('cardsInfo', { cards: ids })).filter((card) => card !== undefined);
  }

  /** The tags of the card's note. */
  async tags(id: number): Promise<string[] | undefined> {
    return (await this.collection.call('notesInfo', { query: cardIds([id]) }))[0]?.tags;
  }

  /** What Anki writes above its four buttons.  */
  async nextIntervals(card: CardInfo): Promise<ShownCard['nextIntervals']> {
    const [again, hard, good, easy] = await this.collection.call('nextReviews', card);
    return again && hard && good && easy ? { again, hard, good, easy } : undefined;
  }

  /** What FSRS believes about each card, where the link can tell. */
  async memory(ids: number[]): Promise<Map<number, Memory>> {
    if (ids.length === 0) return new Map();
    const states = Object.entries(await this.collection.call('cardsMemory', { cards: ids }));
    return new Map(
      states.map(([id, { stability, recall }]) => [
        Number(id),
        { stabilityDays: Number(stability.toFixed(1)), recallProbability: Number(recall.toFixed(2)) },
      ]),
    );
  }

  async list(ids: number[], withAnswers: boolean): Promise<ListedCard[]> {
    const [cards, memory] = await Promise.all([this.find(ids), this.memory(ids)]);
    const [listed, dates] = await Promise.all([
      this.listed(cards, withAnswers, 0),
      dueDates(this.collection, cards),
    ]);
    return listed.map((card, i) => ({ ...card, due_date: dates[i], ...memory.get(card.cardId) }));
  }

  async listed(cards: CardInfo[], withAnswer: boolean, browserMs: number): Promise<ListedCard[]> {
    const reads = await this.reader.readAll(cards, { withAnswer, browserMs });
    this.listedAt = Date.now();
    return reads.map(({ card, ...read }) => ({
      ...textOf(card, read, MAX_LISTED_CHARACTERS),
      scripted: isDoubtful(read) || undefined,
      due: card.due,
      interval: card.interval,
      factor: easeFactor(card),
    }));
  }
}

export function textOf(
  card: CardInfo,
  { front, back }: ReadCard,
  maxLength = MAX_SHOWN_CHARACTERS,
): CardText {
  const cut = (text: string): string => shortened(text, maxLength, '… [cut; notesInfo has it all]');
  return {
    cardId: card.cardId,
    front: cut(front.text),
    back: back && cut(back.text),
    deckName: card.deckName,
    modelName: card.modelName,
  };
}
