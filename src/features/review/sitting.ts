import type { QueueEntry, StudyQueue } from '../../collection';

export const PAUSE_THAT_ENDS_MS = 30 * 60_000;

export interface Lineup {
  /** The cards to show now, in order. */
  ready: QueueEntry[];
  /** Learning cards whose time has nearly come. Anki shows them early when nothing else is left. */
  early: TimedCard[];
}

interface TimedCard {
  id: number;
  due: number;
  /** `due`, unless the card was moved behind another. */
  showAt: number;
}

/**
 * Anki builds a deck's queue once and works through it. We get a fresh one before each card, and a fresh
 * queue always starts with a review, so new cards would never be mixed in. This keeps the first order.
 */
export class Sitting {
  private main: QueueEntry[] = [];
  private timed: TimedCard[] = [];
  private lastUsed = 0;

  lineUp(fresh: StudyQueue, now: number): Lineup {
    if (now - this.lastUsed > PAUSE_THAT_ENDS_MS) [this.main, this.timed] = [[], []];
    this.lastUsed = now;
    this.timed = this.continueTimed(fresh);
    this.main = this.continueMain(fresh.main);

    const isDue = ({ showAt }: TimedCard): boolean => showAt * 1000 <= now;
    const due = this.timed.filter(isDue).map(({ id }): QueueEntry => ({ id, kind: 'learning' }));
    return { ready: [...due, ...this.main], early: this.timed.filter((card) => !isDue(card)) };
  }

  /** The first order holds for as long as cards only leave the queue. */
  private continueMain(fresh: QueueEntry[]): QueueEntry[] {
    const stillQueued = new Set(fresh.map(({ id }) => id));
    const kept = this.main.filter(({ id }) => stillQueued.has(id));
    const byKind = (entries: QueueEntry[]): string =>
      JSON.stringify(entries.toSorted((a, b) => a.kind.localeCompare(b.kind)));
    return byKind(kept) === byKind(fresh) ? kept : fresh;
  }

  private continueTimed(fresh: StudyQueue): TimedCard[] {
    const wasQueued = new Set([...this.main, ...this.timed].map(({ id }) => id));
    const before = new Map(this.timed.map((card) => [card.id, card]));
    const isUnchanged = ({ id, due }: Omit<TimedCard, 'showAt'>): boolean => before.get(id)?.due === due;
    const showAt = (a: TimedCard, b: TimedCard): number => a.showAt - b.showAt;

    const cards = fresh.timed
      .map((card) => (isUnchanged(card) && before.get(card.id)) || { ...card, showAt: card.due })
      .sort(showAt);
    // When only learning cards are left, Anki avoids showing the one just rated again at once.
    const [first, second] = cards;
    if (first && second && fresh.main.length === 0 && wasQueued.has(first.id) && !isUnchanged(first)) {
      first.showAt = second.showAt + 1;
    }
    return cards.sort(showAt);
  }
}
