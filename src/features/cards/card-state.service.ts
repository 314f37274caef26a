import { Injectable } from '@nestjs/common';
import type { CardInfo } from '../../anki/actions/cards';
import { AnkiClient } from '../../anki/client/anki-client';
import { allOf, cardIds } from '../../anki/search';
import { LostReplyError } from '../../errors';
import { quoteAll } from '../../toolkit';
import { CardsService, unknownCards } from './cards.service';

export interface Suspension {
  success: boolean;
  cardsRequested: number;
  cardsChanged?: number;
  /** The cards that were that way before. */
  already: number[];
  cards: { cardId: number; suspended: boolean | null }[];
  message?: string;
}

export interface Flagging {
  changed: number[];
  /** The cards that had the flag before. */
  already: number[];
  failed: number[];
}

export interface Rescheduling {
  before: CardInfo[];
  /** Empty when the cards could not be read afterwards. */
  after: CardInfo[];
}

/** Changes to cards other than ratings. Each drops repeated ids, and changes nothing if one is unknown. */
@Injectable()
export class CardStateService {
  constructor(
    private readonly anki: AnkiClient,
    private readonly cards: CardsService,
  ) {}

  async setSuspended(ids: number[], suspended: boolean): Promise<Suspension> {
    const cards = [...new Set(ids)];
    const isSuspended = new Set(await this.whichMatch(cards, 'is:suspended'));
    const already = cards.filter((id) => isSuspended.has(id) === suspended);
    // Only the others are sent: unsuspending a buried card would unbury it.
    const changing = cards.filter((id) => isSuspended.has(id) !== suspended);

    const after = await writeThenRead(
      changing.length > 0
        ? this.anki.call(suspended ? 'suspend' : 'unsuspend', { cards: changing })
        : undefined,
      () => this.anki.call('areSuspended', { cards }),
      (states) => states.every((state) => state === suspended),
    );
    const summary = { cardsRequested: cards.length, already };
    if (!after) return { ...summary, success: true, cards: [], message: 'Done, but not read back.' };

    const failed = cards.filter((_, index) => after[index] !== suspended);
    return {
      ...summary,
      success: failed.length === 0,
      cardsChanged: changing.filter((id) => !failed.includes(id)).length,
      cards: cards.map((cardId, index) => ({ cardId, suspended: after[index] ?? null })),
      message: failed.length > 0 ? `Anki did not change ${quoteAll(failed)}.` : undefined,
    };
  }

  /** `flag` is 1 to 7, or 0 for none. */
  async setFlag(ids: number[], flag: number): Promise<Flagging> {
    const cards = [...new Set(ids)];
    const already = await this.whichMatch(cards, `flag:${flag}`);
    const changing = cards.filter((id) => !already.includes(id));

    const writes = Promise.all(
      changing.map((card) =>
        this.anki.call('setSpecificValueOfCard', { card, keys: ['flags'], newValues: [flag] }),
      ),
    );
    const flagged = await writeThenRead(
      writes,
      () => this.whichMatch(cards, `flag:${flag}`),
      (found) => found.length === cards.length,
    );
    const replies = flagged ? [] : await writes;
    const accepted = flagged ?? changing.filter((_, index) => replies[index]);
    return {
      changed: changing.filter((id) => accepted.includes(id)),
      already,
      failed: changing.filter((id) => !accepted.includes(id)),
    };
  }

  /** Makes the cards new again. */
  async forget(ids: number[]): Promise<Rescheduling> {
    const cards = [...new Set(ids)];
    const before = await this.cards.getAll(cards);
    const after = await writeThenRead(
      this.anki.call('forgetCards', { cards }),
      () => this.cards.find(cards),
      (found) => found.every(({ type, queue }) => type === 0 && queue === 0),
    );
    return { before, after: after ?? [] };
  }

  /** `days` is in Anki's syntax, such as `3-7!`. */
  async setDueDate(ids: number[], days: string): Promise<Rescheduling> {
    const cards = [...new Set(ids)];
    const before = await this.cards.getAll(cards);
    const after = await writeThenRead(
      this.anki.call('setDueDate', { cards, days }),
      () => this.cards.find(cards),
      (found) => found.every(({ due, queue }, i) => due !== before[i]?.due || queue !== before[i].queue),
    );
    return { before, after: after ?? [] };
  }

  /** Those of the cards that match the search. All must exist. */
  private async whichMatch(cards: number[], search: string): Promise<number[]> {
    const [existing, matching] = await Promise.all([
      this.anki.call('findCards', { query: cardIds(cards) }),
      this.anki.call('findCards', { query: allOf(cardIds(cards), search) }),
    ]);
    const known = new Set(existing);
    if (known.size < cards.length) throw unknownCards(cards.filter((id) => !known.has(id)));
    return matching;
  }
}

/**
 * What `read` finds after the write, or undefined if only the read fails.
 * A write whose reply was lost counts as made when `isMade` sees it.
 */
async function writeThenRead<T>(
  write: Promise<unknown> | undefined,
  read: () => Promise<T>,
  isMade: (found: T) => boolean,
): Promise<T | undefined> {
  const tryRead = (): Promise<T | undefined> => read().catch(() => undefined);
  try {
    await write;
  } catch (error) {
    const found = error instanceof LostReplyError ? await tryRead() : undefined;
    if (found !== undefined && isMade(found)) return found;
    throw error;
  }
  return tryRead();
}
