import { Injectable } from '@nestjs/common';
import { intersection, maxBy } from 'es-toolkit';
import { cardIds, type CardInfo, Collection, type Review } from '../../collection';
import { Settings } from '../../config/settings';
import type { Named } from '../../journal';
import { shortened } from '../../toolkit';
import { type Answer, LIMITS, type NoteRecord, shortHash } from './record';
import { RecordFiles } from './record-files.service';

type Card = Pick<CardInfo, 'cardId' | 'note'>;

/** What learners said to cards. An answer counts only while its review is in the collection's log. */
@Injectable()
export class AnswerLog {
  readonly isOn: boolean;

  constructor(
    private readonly collection: Collection,
    private readonly files: RecordFiles,
    settings: Settings,
  ) {
    this.isOn = settings.answerLog;
  }

  /** The card's answers, and its note's rewordings. */
  async of({ cardId, note }: Card, knownReviews?: Review[]): Promise<NoteRecord> {
    if (!this.isOn) return { answers: [], rewordings: [] };
    const { answers, rewordings } = await this.files.read(note);
    const own = answers.filter(({ card }) => card === cardId);
    const reviews = knownReviews ?? (own.length > 0 ? await this.reviewsOf(cardId) : []);
    return { answers: own.filter((each) => isAmong(reviews, each)), rewordings };
  }

  /** Those of the cards, in their order, for which something was said at a miss. `of` tells whether it still counts. */
  async missedAmong(cards: number[]): Promise<number[]> {
    const logged = this.isOn && cards.length > 0 ? await this.files.notes() : [];
    if (logged.length === 0) return [];
    const notes = intersection(logged, await this.collection.call('findNotes', { query: cardIds(cards) }));
    const missed = [];
    for (const note of notes) {
      const { answers } = await this.files.read(note);
      missed.push(...answers.filter(({ rating }) => rating === 1).map(({ card }) => card));
    }
    return intersection(cards, missed);
  }

  /** Keeps what was said at the card's latest review with that rating. Gives the thing that an undo removes. */
  async keep({ cardId, note }: Card, rating: number, said: string): Promise<Named[]> {
    const [reviews, place] = await Promise.all([this.reviewsOf(cardId), this.collection.identify()]);
    const review = maxBy(
      reviews.filter(({ ease }) => ease === rating),
      ({ id }) => id,
    );
    if (!review) return [];
    const hash = shortHash(place);
    const answer = { collection: hash, card: cardId, review: review.id, rating, said: asKept(said) };
    const wasUndoneInAnki = (each: Answer): boolean =>
      each.collection === hash && each.card === cardId && !isAmong(reviews, each);
    await this.files.update(note, ({ answers }) => ({
      answers: [...answers.filter((each) => !wasUndoneInAnki(each)), answer],
    }));
    return this.files.kind.of([{ note, review: review.id }]);
  }

  private async reviewsOf(card: number): Promise<Review[]> {
    return (await this.collection.call('getReviewsOfCards', { cards: [card] }))[card] ?? [];
  }
}

export function asKept(said: string): string {
  return shortened(said.trim(), LIMITS.characters);
}

function isAmong(reviews: Review[], { review }: Answer): boolean {
  return reviews.some(({ id }) => id === review);
}
