import { Injectable } from '@nestjs/common';
import type { CardInfo } from '../../anki/actions/cards';
import { AnkiClient } from '../../anki/client/anki-client';
import { noteIds } from '../../anki/search';
import { InputError, LostReplyError } from '../../errors';
import { Journal, type Recorded } from '../history/journal';
import { QUEUE, ratingName } from '../cards/card-words';
import { CardsService } from '../cards/cards.service';

const MAX_TIMED_CARDS = 100;
/** Anki's own cap, from the deck's options, is far lower. This one keeps the number within 32 bits. */
const MAX_ANSWER_MS = 86_400_000;

export interface Rated extends Recorded {
  before: CardInfo;
  /** Missing when the card could not be read afterwards. */
  after?: CardInfo;
}

@Injectable()
export class RatingService {
  private readonly shownAt = new Map<number, number>();

  constructor(
    private readonly anki: AnkiClient,
    private readonly cards: CardsService,
    private readonly journal: Journal,
  ) {}

  /** Starts the clock for the card's answer time. */
  markShown(cardId: number): void {
    if (this.shownAt.size >= MAX_TIMED_CARDS) this.shownAt.clear();
    this.shownAt.set(cardId, Date.now());
  }

  /** Records one review. `rating` is 1 to 4. Only the bridge can take one back, so only its ratings get a `changeId`. */
  async rate(cardId: number, rating: number): Promise<Rated> {
    const [before, isTimed] = await Promise.all([
      this.cards.get(cardId),
      this.anki.supports('answerCardTimed'),
    ]);
    refuseIfSetAside(before);

    const write = (): Promise<Rated> => this.answerAndReread(before, rating, isTimed);
    if (!(await this.anki.supports('restoreSchedules'))) return write();

    // A rating may also bury the card's siblings and tag its note as a leech.
    const siblings = await this.anki.call('findCards', { query: noteIds([before.note]) });
    const touches = { schedules: siblings, notes: [before.note] };
    return this.journal.record(
      { summary: `Rated card ${cardId} ${ratingName(rating)}`, touches, optional: true },
      write,
    );
  }

  private async answerAndReread(before: CardInfo, rating: number, isTimed: boolean): Promise<Rated> {
    const { cardId } = before;
    const after = await this.answer(cardId, rating, isTimed).then(
      () => this.reread(cardId),
      (error: unknown) => this.afterFailure(before, error),
    );
    this.shownAt.delete(cardId);
    return { before, after };
  }

  private async answer(cardId: number, ease: number, isTimed: boolean): Promise<void> {
    const elapsed = Date.now() - (this.shownAt.get(cardId) ?? Infinity);
    const milliseconds = Math.min(Math.max(0, elapsed), MAX_ANSWER_MS);
    const [isAnswered] = isTimed
      ? [await this.anki.call('answerCardTimed', { cardId, ease, milliseconds })]
      : await this.anki.call('answerCards', { answers: [{ cardId, ease }] });
    if (!isAnswered) {
      throw new InputError(
        `Anki did not take the rating for card ${cardId}. If its own reviewer is showing that card, answer it there or leave the reviewer.`,
      );
    }
  }

  /** A lost reply is a success if the card shows the review. Otherwise the error stands. */
  private async afterFailure(before: CardInfo, error: unknown): Promise<CardInfo> {
    const after = error instanceof LostReplyError ? await this.reread(before.cardId) : undefined;
    if (after && after.reps > before.reps) return after;
    throw error;
  }

  private reread(cardId: number): Promise<CardInfo | undefined> {
    return this.cards.get(cardId).catch(() => undefined);
  }
}

/** Anki would take the rating, and so unsuspend or unbury the card. */
function refuseIfSetAside({ cardId, queue }: CardInfo): void {
  if (queue === QUEUE.suspended) {
    throw new InputError(`Card ${cardId} is suspended, so it was not rated. Call unsuspend first.`);
  }
  if (queue === QUEUE.buriedByHand || queue === QUEUE.buriedAsSibling) {
    throw new InputError(
      `Card ${cardId} is buried, so it was not rated. It returns tomorrow, or when unburied.`,
    );
  }
}
