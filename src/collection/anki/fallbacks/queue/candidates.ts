import { chunk } from 'es-toolkit';
import { QUEUE } from '../../../actions/cards';
import type { Deck } from '../../../decks';
import { narrowSearch, SLACK } from '../../../narrow-search';
import { allOf } from '../../../search';
import type { Anki } from '../../actions/vocabulary';
import { type Candidate, tieBreakOf } from './order';

/** Anki renders each card that is read, and is frozen meanwhile. */
const CARDS_PER_READ = 250;
const MAX_REMEMBERED = 100_000;

/** Days until due, and a new card's position. The last rung of each lets every candidate through. */
const LADDERS = {
  due: [-40_000, -512, -128, -32, -8, -2, -1, 0],
  pos: [0, 64, 512, 4096, 32_768, 262_144, 2_097_152, 2 ** 31 - 1],
};

/**
 * Finds the cards that may be in a queue. The add-on gives a due date only with the whole rendered card,
 * so few cards are read, and each is read again only when it has changed.
 */
export class Candidates {
  private readonly known = new Map<number, Candidate>();
  private readonly lastSearch = new Map<string, { bound: number; size: number }>();

  constructor(private readonly anki: Anki) {}

  async all(query: string, decks: Deck[]): Promise<Candidate[]> {
    return this.read(await this.anki.call('findCards', { query }), decks);
  }

  /** At least the `count` matches that are lowest in `property`, and more until `isEnough` agrees. */
  async lowest(
    { query, property, count }: { query: string; property: keyof typeof LADDERS; count: number },
    decks: Deck[],
    isEnough: (cards: Candidate[]) => boolean,
  ): Promise<Candidate[]> {
    const ladder = LADDERS[property];
    const widest = Math.max(...ladder);
    const within = (bound: number): Promise<number[]> =>
      this.anki.call('findCards', { query: allOf(query, `prop:${property}<=${bound}`) });

    const last = this.lastSearch.get(query) ?? { bound: widest, size: 0 };
    let found = { bound: last.bound, ids: await within(last.bound) };
    if (found.ids.length > Math.max(last.size, count + SLACK))
      found = await narrowSearch(within, ladder, count);
    let cards = await this.read(found.ids, decks);
    while (found.bound < widest && !isEnough(cards)) {
      found = await narrowSearch(within, ladder, count + 2 * found.ids.length);
      cards = await this.read(found.ids, decks);
    }
    this.lastSearch.set(query, { bound: found.bound, size: found.ids.length });
    return cards;
  }

  private async read(ids: number[], decks: Deck[]): Promise<Candidate[]> {
    if (this.known.size > MAX_REMEMBERED) this.known.clear();
    const remembered = ids.filter((id) => this.known.has(id));
    const times = remembered.length > 0 ? await this.anki.call('cardsModTime', { cards: remembered }) : [];
    const found = new Map<number, Candidate>();
    for (const time of times) {
      const card = this.known.get(time?.cardId ?? 0);
      if (card && card.mod === time?.mod) found.set(card.id, card);
    }

    const unread = ids.filter((id) => !found.has(id));
    for (const some of chunk(unread, CARDS_PER_READ)) {
      for (const card of await this.fetch(some, decks)) found.set(card.id, card);
    }
    return [...found.values()];
  }

  private async fetch(ids: number[], decks: Deck[]): Promise<Candidate[]> {
    const deckIds = new Map(decks.map(({ id, name }) => [name, id]));
    const thisSecond = Math.floor(Date.now() / 1000);
    const cards = (await this.anki.call('cardsInfo', { cards: ids })).filter((card) => !!card);
    return cards.flatMap(({ cardId: id, note, deckName, ord, queue, due, mod }) => {
      const deckId = deckIds.get(deckName);
      if (deckId === undefined) return [];
      const card = { id, note, deckId, ord, queue, due, mod, tieBreak: tieBreakOf(id, mod) };
      // `mod` is in seconds, so it would not show a second change within this one.
      if (mod < thisSecond && queue >= QUEUE.new) this.known.set(id, card);
      return [card];
    });
  }
}
