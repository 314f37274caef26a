import { Injectable } from '@nestjs/common';
import { intersection, maxBy } from 'es-toolkit';
import { AnkiClient, cardIds, type CardInfo, type Review } from '../../anki';
import { Settings } from '../../config/settings';
import { defineKind, type DefinedKind, Kinds, type Named, type Parts } from '../../journal';
import { shortened } from '../../toolkit';
import { type Answer, LIMITS, type NoteRecord, shortHash } from './record';
import { RecordFiles } from './record-files.service';

type Key = { note: number; review: number };
type Card = Pick<CardInfo, 'cardId' | 'note'>;

/** What learners said to Anki cards. An answer counts only while its review is in Anki's log. */
@Injectable()
export class AnswerLog {
  readonly isOn: boolean;
  private readonly kind: DefinedKind<AnkiClient, Key, Parts>;

  constructor(
    private readonly anki: AnkiClient,
    private readonly files: RecordFiles,
    settings: Settings,
    kinds: Kinds,
  ) {
    this.isOn = settings.answerLog;
    this.kind = answersKind(files);
    kinds.register([this.kind]);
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
    const notes = intersection(logged, await this.anki.call('findNotes', { query: cardIds(cards) }));
    const missed = [];
    for (const note of notes) {
      const { answers } = await this.files.read(note);
      missed.push(...answers.filter(({ rating }) => rating === 1).map(({ card }) => card));
    }
    return intersection(cards, missed);
  }

  /** Keeps what was said at the card's latest review with that rating. Gives the thing that an undo removes. */
  async keep({ cardId, note }: Card, rating: number, said: string): Promise<Named[]> {
    const [reviews, place] = await Promise.all([this.reviewsOf(cardId), this.anki.identify()]);
    const review = maxBy(
      reviews.filter(({ ease }) => ease === rating),
      ({ id }) => id,
    );
    if (!review) return [];
    const collection = shortHash(place);
    const answer = { collection, card: cardId, review: review.id, rating, said: asKept(said) };
    const wasUndoneInAnki = (each: Answer): boolean =>
      each.collection === collection && each.card === cardId && !isAmong(reviews, each);
    await this.files.update(note, ({ answers }) => ({
      answers: [...answers.filter((each) => !wasUndoneInAnki(each)), answer],
    }));
    return this.kind.of([{ note, review: review.id }]);
  }

  private async reviewsOf(card: number): Promise<Review[]> {
    return (await this.anki.call('getReviewsOfCards', { cards: [card] }))[card] ?? [];
  }
}

export function asKept(said: string): string {
  return shortened(said.trim(), LIMITS.characters);
}

function isAmong(reviews: Review[], { review }: Answer): boolean {
  return reviews.some(({ id }) => id === review);
}

/** Its state holds no words, so that none stay in the journal. For that reason a redo cannot bring them back. */
function answersKind(files: RecordFiles): DefinedKind<AnkiClient, Key, Parts> {
  return defineKind<AnkiClient, Key, Parts>({
    ...{ name: 'answers', place: AnkiClient, stage: 'leftovers' },

    read: (_, keys) =>
      Promise.all(
        keys.map(async ({ note, review }) => {
          const { answers } = await files.read(note);
          return answers.some((answer) => answer.review === review) ? {} : null;
        }),
      ),

    async restore(_, steps) {
      for (const { key } of steps.filter(({ target }) => !target)) {
        await files.update(key.note, ({ answers }) => ({
          answers: answers.filter(({ review }) => review !== key.review),
        }));
      }
    },
  });
}
