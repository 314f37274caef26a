import { minBy, sumBy } from 'es-toolkit';

export interface Dated {
  note: number;
  due: number;
}

export interface Booking {
  note: number;
  /** Whether it may go on that day. */
  fits(day: number): boolean;
}

export interface Booked<T> {
  card: T;
  day: number;
}

/** How many cards are due on each day, and whose siblings they are. */
export class Calendar {
  private readonly loads = new Map<number, number>();
  private readonly daysOfNote = new Map<number, number[]>();

  /** Both keep their day, where an overdue card counts as due today. Those `elsewhere` matter only as siblings. */
  constructor(staying: Dated[], elsewhere: Dated[]) {
    for (const { note, due } of elsewhere) this.add(note, Math.max(0, due));
    this.loads.clear();
    for (const { note, due } of staying) this.add(note, Math.max(0, due));
  }

  loadOn(day: number): number {
    return this.loads.get(day) ?? 0;
  }

  /** How many more cards these days can take, at `most` a day. */
  roomOn(days: number[], most: number): number {
    return sumBy(days, (day) => Math.max(0, most - this.loadOn(day)));
  }

  /** The lowest daily count at which these days can take so many more cards. */
  levelFor(cards: number, days: number[]): number {
    let level = Math.ceil(cards / days.length);
    while (this.roomOn(days, level) < cards) level++;
    return level;
  }

  siblingsOn(day: number, note: number): number {
    return (this.daysOfNote.get(note) ?? []).filter((each) => each === day).length;
  }

  /**
   * Gives the first cards the first days, filling each day to one level, and never beyond `most`.
   * A card that no day can take is left out.
   */
  book<T extends Booking>(cards: T[], days: number[], most: number): Booked<T>[] {
    const booked: Booked<T>[] = [];
    const quotas = this.quotas(cards.length, days, most);
    const hasRoom = (day: number): boolean => this.loadOn(day) < (quotas.get(day) ?? 0);
    for (const card of cards) {
      const possible = days.filter((day) => card.fits(day));
      const apart = this.leastCrowded(card, possible);
      const day =
        apart.find(hasRoom) ??
        this.vacate(apart, possible.filter(hasRoom), booked) ??
        this.lightest(apart, most) ??
        this.lightest(possible, most);
      if (day === undefined) continue;
      booked.push({ card, day });
      this.add(card.note, day);
    }
    return booked;
  }

  /** Where the cards do not come out even, the first days take one more. */
  private quotas(cards: number, days: number[], most: number): Map<number, number> {
    const level = Math.min(most, this.levelFor(cards, days));
    let over = cards - this.roomOn(days, level - 1);
    return new Map(days.map((day) => [day, this.loadOn(day) < level && over-- > 0 ? level : level - 1]));
  }

  /** The days with the fewest of the card's siblings: as a rule, none. */
  private leastCrowded({ note }: Booking, days: number[]): number[] {
    if (!this.daysOfNote.has(note)) return days;
    const siblings = days.map((day) => this.siblingsOn(day, note));
    const fewest = Math.min(...siblings);
    return days.filter((_, i) => siblings[i] === fewest);
  }

  /** Frees a place on one of the `wanted` days, by moving a card from there to an `open` day. */
  private vacate(wanted: number[], open: number[], booked: Booked<Booking>[]): number | undefined {
    if (open.length === 0) return undefined;
    const refuge = ({ card }: Booked<Booking>): number | undefined =>
      open.find((day) => card.fits(day) && this.siblingsOn(day, card.note) === 0);
    // The latest to be booked have the least to lose.
    const other = booked.findLast((each) => wanted.includes(each.day) && refuge(each) !== undefined);
    if (!other) return undefined;
    const freed = other.day;
    other.day = refuge(other) ?? freed;
    this.remove(other.card.note, freed);
    this.add(other.card.note, other.day);
    return freed;
  }

  private lightest(days: number[], most: number): number | undefined {
    return minBy(
      days.filter((day) => this.loadOn(day) < most),
      (day) => this.loadOn(day),
    );
  }

  private add(note: number, day: number): void {
    this.loads.set(day, this.loadOn(day) + 1);
    this.daysOfNote.set(note, [...(this.daysOfNote.get(note) ?? []), day]);
  }

  private remove(note: number, day: number): void {
    this.loads.set(day, this.loadOn(day) - 1);
    const days = this.daysOfNote.get(note) ?? [];
    days.splice(days.indexOf(day), 1);
  }
}
