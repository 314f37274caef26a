import { Injectable } from '@nestjs/common';
import type { Review } from '../../anki/actions/reviews';
import { AnkiClient } from '../../anki/client/anki-client';
import { DAY_MS, dayOf, dayOfDate, estimateRollover, tally } from '../../anki/days';
import { type Deck, subtree } from '../../anki/decks';
import { allOf, inDecks } from '../../anki/search';

const ESTIMATE_FROM_DAYS = 30;
// A local day starts up to 14 hours before its UTC date does.
const MARGIN_MS = DAY_MS;

export interface Answer extends Review {
  day: number;
}

export interface Answers {
  answers: Answer[];
  today: number;
  /** Days on which Anki's log has rows that the link cannot read: those of deleted cards. */
  incompleteDays: number[];
}

interface Log {
  rows: Review[];
  rollover: number;
  /** Anki's own number of rows on each date, where ours may fall short of it. */
  ankiCounts?: [date: string, rows: number][];
}

@Injectable()
export class ReviewLogService {
  constructor(private readonly anki: AnkiClient) {}

  /** The answers in a deck's tree, or in the whole collection, from `firstDay` until now, on Anki's days. */
  async answersSince(firstDay: number, deck: Deck | undefined, allDecks: Deck[]): Promise<Answers> {
    const since = Math.max(0, firstDay * DAY_MS - MARGIN_MS);
    const decks = deck && subtree(deck, allDecks);
    const log = (await this.anki.supports('reviewLog'))
      ? await this.readWhole(since, decks)
      : await this.readByDeck(since, decks ?? allDecks, allDecks);

    // Not copied, since there may be millions.
    const rows = log.rows.map((row) => Object.assign(row, { day: dayOf(row.id, log.rollover) }));
    return {
      answers: rows.filter(({ ease, day }) => ease > 0 && day >= firstDay),
      today: dayOf(Date.now(), log.rollover),
      incompleteDays: deck ? [] : shortDays(rows, log.ankiCounts).filter((day) => day >= firstDay),
    };
  }

  private async readWhole(startID: number, decks?: Deck[]): Promise<Log> {
    const [rows, rollover] = await Promise.all([
      this.anki.call('reviewLog', { startID, query: decks && inDecks(decks) }),
      this.anki.call('rolloverHour'),
    ]);
    return { rows, rollover };
  }

  /** The add-on gives the log only by the deck that each card is in now, and does not tell the rollover hour. */
  private async readByDeck(since: number, decks: Deck[], allDecks: Deck[]): Promise<Log> {
    const others = allDecks.filter((deck) => !decks.includes(deck));
    const [own, lent, more, ankiCounts] = await Promise.all([
      this.rowsIn(decks, since),
      others.length > 0 ? this.rowsOfLent(decks) : [],
      this.rowsIn(others, Math.max(since, Date.now() - ESTIMATE_FROM_DAYS * DAY_MS)),
      this.anki.call('getNumCardsReviewedByDay'),
    ]);
    // Only the old add-on counts manual reschedules, and only rows that every add-on counts are safe here.
    const times = [...own, ...more].filter(({ ease }) => ease > 0).map(({ id }) => id);
    // A filtered deck in the scope gives its cards' rows both ways.
    const lentIds = new Set(lent.map(({ id }) => id));
    const rows = own.filter(({ id }) => !lentIds.has(id)).concat(lent);
    return { rows, rollover: estimateRollover(times, ankiCounts), ankiCounts };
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
}

function shortDays(rows: Answer[], ankiCounts: Log['ankiCounts']): number[] {
  if (!ankiCounts) return [];
  const ours = tally(rows.map(({ day }) => day));
  return ankiCounts
    .filter(([date, count]) => count > (ours.get(dayOfDate(date)) ?? 0))
    .map(([date]) => dayOfDate(date));
}
