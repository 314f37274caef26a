import type { Change } from '../../journal';
import { count, type Pace, sentences } from '../../toolkit';

export const CHUNK = 100;

export const SUSPENDED = 'It is suspended, as every card is once it has moved. Unsuspend it to move it.';
export const IN_FILTERED_DECK =
  'In Anki it is lent to a filtered deck, which hides its due date. Empty that deck first.';

export function studiedApart(twin: string): string {
  return `${twin} is the same card, and both have been studied since they parted. Suspend the one to give up.`;
}

export const readsTheSame = (other: string): string =>
  `It reads the same as ${other}, which is another card. Reword one of them.`;

export interface MoveRequest {
  query?: string;
  deckName?: string;
  pace: Pace;
  /** Absent in a dry run. */
  change?: Change;
}

/** What became of the cards so far. */
export class Tally {
  moved = 0;
  remaining = 0;
  readonly skipped: { cardId: number; reason: string }[] = [];
  private readonly lost = new Map<string, number>();

  skip(cardId: number, reason: string): void {
    this.skipped.push({ cardId, reason });
  }

  /** Counts a card as moved, less the things that did not carry. */
  move(losses: (string | false | undefined)[]): void {
    this.moved++;
    for (const loss of losses) if (loss) this.lost.set(loss, (this.lost.get(loss) ?? 0) + 1);
  }

  get notCarried(): { what: string; cards: number }[] {
    return [...this.lost].map(([what, cards]) => ({ what, cards }));
  }

  /** `notCarried` in words. */
  losses(): string | undefined {
    return sentences(
      ...this.notCarried.map(({ what, cards }) => `Not carried, for ${count(cards, 'card')}: ${what}`),
    );
  }
}

export const KEPT_ITS_SCHEDULE = 'The schedule: the card was already there, with later reviews.';
export const NO_PLACE = 'Tags, flags, formatting and answer times: the store has no place for them.';
export const UNRUN_SCRIPTS =
  'What its scripts draw: they were not run, so its text may lack parts or give the answer away. Check it with list_cards.';
export const ESTIMATED_MEMORY =
  "Anki's memory state: it has none, or could not show it. One was worked out from the reviews.";
export const ONLY_COUNTED = 'Early reviews: the store has only their count.';

/** Text as the two sides can agree on it. */
export function textKey(...sides: string[]): string {
  return sides.map((side) => side.normalize().replace(/\s+/g, ' ').trim()).join('\n');
}
