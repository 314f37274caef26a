import { Injectable } from '@nestjs/common';
import type { Review } from '../../anki/actions/reviews';
import { AnkiClient } from '../../anki/anki-client';
import type { Deck } from '../../anki/decks';
import { allOf, inDecks } from '../../anki/search';
import { DAY_MS, dayOf, estimateRollover } from '../../anki/days';

const ESTIMATE_FROM_DAYS = 30;
// A local day starts up to 14 hours before its UTC date does.
const MARGIN_MS = DAY_MS;

export interface Answer extends Review {
  day: number;
}

@Injectable()
export class ReviewLogService {
  constructor(private readonly anki: AnkiClient) {}

  /** The answers to the cards of `decks`, out of `allDecks`, from `firstDay` until now, on Anki's days. */
  async answersSince(
    firstDay: number,
    decks: Deck[],
    allDecks: Deck[],
  ): Promise<{ answers: Answer[]; today: number }> {
    const since = Math.max(0, firstDay * DAY_MS - MARGIN_MS);
    const others = allDecks.filter((deck) => !decks.includes(deck));
    const [own, lent] = await Promise.all([
      this.rowsIn(decks, since),
      others.length > 0 ? this.rowsOfLent(decks) : [],
    ]);
    const rollover = await this.rollover(own, others, since);

    // A filtered deck in the scope gives its cards' rows both ways.
    const lentIds = new Set(lent.map(({ id }) => id));
    const answers = own
      .filter(({ id }) => !lentIds.has(id))
      .concat(lent)
      .filter(({ ease }) => ease > 0)
      // Not copied, since there may be millions.
      .map((row) => Object.assign(row, { day: dayOf(row.id, rollover) }));
    return { answers: answers.filter(({ day }) => day >= firstDay), today: dayOf(Date.now(), rollover) };
  }

  private async rowsIn(decks: Deck[], startID: number): Promise<Review[]> {
    return (
      await Promise.all(decks.map(({ name }) => this.anki.call('cardReviews', { deck: name, startID })))
    ).flat();
  }

  /** A card that sits in a filtered deck is missing from its home deck's log. */
  private async rowsOfLent(decks: Deck[]): Promise<Review[]> {
    const cards = await this.anki.call('findCards', { query: allOf(inDecks(decks), 'deck:filtered') });
    return cards.length > 0 ? Object.values(await this.anki.call('getReviewsOfCards', { cards })).flat() : [];
  }

  private async rollover(known: Review[], others: Deck[], since: number): Promise<number> {
    if (await this.anki.supports('rolloverHour')) return this.anki.call('rolloverHour');
    const [ankiCounts, more] = await Promise.all([
      this.anki.call('getNumCardsReviewedByDay'),
      this.rowsIn(others, Math.max(since, Date.now() - ESTIMATE_FROM_DAYS * DAY_MS)),
    ]);
    // Only the old add-on counts manual reschedules, and only rows that every add-on counts are safe here.
    const times = [...known, ...more].filter(({ ease }) => ease > 0).map(({ id }) => id);
    return estimateRollover(times, ankiCounts);
  }
}
