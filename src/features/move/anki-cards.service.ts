import { Injectable } from '@nestjs/common';
import {
  allOf,
  AnkiClient,
  cardIds,
  dataOf,
  isAnkiError,
  QUEUE,
  unlessExported,
  withExported,
} from '../../anki';
import type { CardInfo } from '../../anki';
import { CardReader, isDoubtful, isScripted } from '../card-text';
import type { Card, Review } from '../store';
import { fromAnkiLog, toAnkiLog } from './histories';
import { textKey } from './move';
import type { Memory } from './schedules';

export interface AnkiCard extends CardInfo {
  front: string;
  back: string;
  hasPicture: boolean;
  /** Its scripts were not run, so its text may not be what Anki shows. */
  isDoubtful: boolean;
  /** Why its sides could not be read, if so. */
  unreadable?: string;
  reviews: Review[];
  isSuspended: boolean;
  isLent: boolean;
}

const LOG_SHIFTS = [0, 1, 37, 401];

/** Anki's cards with what the store needs to know of them. */
@Injectable()
export class AnkiCards {
  constructor(
    private readonly anki: AnkiClient,
    private readonly reader: CardReader,
  ) {}

  /** Those that exist, by id. It stops short before more than `maxScripted` would need the browser. */
  async read(cards: number[], maxScripted = Infinity): Promise<Map<number, AnkiCard>> {
    const [infos, logs, lent] = await Promise.all([
      this.anki.call('cardsInfo', { cards }),
      this.anki.call('getReviewsOfCards', { cards }),
      this.anki.call('findCards', { query: allOf(cardIds(cards), 'deck:filtered') }),
    ]);
    const existing = infos.filter((info) => info !== undefined);
    const tooMany = existing.filter(isScripted)[maxScripted];
    const taken = tooMany ? existing.slice(0, existing.indexOf(tooMany)) : existing;
    const found = (await this.reader.readAll(taken, { withAnswer: true })).map(
      ({ card: info, front, back }) => ({
        ...info,
        front: front.text,
        back: back?.text ?? '',
        hasPicture: front.pictures.length > 0 || Boolean(back?.pictures.length),
        isDoubtful: isDoubtful({ front, back }),
        unreadable: back?.unreadable,
        reviews: fromAnkiLog(logs[info.cardId]),
        isSuspended: info.queue === QUEUE.suspended,
        isLent: lent.includes(info.cardId),
      }),
    );
    return new Map(found.map((card) => [card.cardId, card]));
  }

  /** The FSRS state of those cards that have one. Only a package shows it, so Anki must share our disk. */
  async memories(cards: number[]): Promise<Map<number, Memory>> {
    const notes = await this.anki.call('findNotes', { query: allOf(cardIds(cards), 'prop:s>0') });
    const exporting =
      notes.length > 0 ? withExported(this.anki, { notes }, (copy) => copy.cards()) : undefined;
    const memories = new Map<number, Memory>();
    for (const row of (await exporting?.catch(unlessExported)) ?? []) {
      const { memory } = dataOf(row);
      if (memory) memories.set(row.id, { stability: memory[0], difficulty: memory[1] });
    }
    return memories;
  }

  /** Adds the reviews that the card lacks. It is one statement in Anki, so a clash of ids adds none. */
  async completeLog(card: AnkiCard, reviews: Review[]): Promise<void> {
    for (const shift of LOG_SHIFTS) {
      const rows = toAnkiLog(card.cardId, reviews, card.reviews, shift);
      try {
        if (rows.length > 0) await this.anki.call('insertReviews', { reviews: rows });
        return;
      } catch (error) {
        if (!isAnkiError(error, 'idTaken')) throw error;
      }
    }
  }
}

/**
 * A card that moves to the store keeps its id. Ids are times, so an unrelated card can have the same one:
 * it takes a second sign, and the card that was left behind is suspended.
 */
export function areTwins(anki: AnkiCard, stored: Card): boolean {
  const sharesSide =
    textKey(anki.front) === textKey(stored.front) || textKey(anki.back) === textKey(stored.back);
  return anki.cardId === stored.card_id && (sharesSide || anki.isSuspended || stored.suspended === 1);
}
