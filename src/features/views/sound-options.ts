import { allOf, cardIds, type CardInfo, type Collection, type Deck, inDecks } from '../../collection';
import type { SoundOptions } from './protocol';

/** Over AnkiConnect, reading them takes a call for each deck, which is too slow for each card. */
const FRESH_MS = 30_000;

interface Listing {
  readAt: number;
  names: Set<string>;
  quiet: Deck[];
  skippingQuestion: Deck[];
}

/** The two audio options of a deck's preset. A card in a filtered deck follows its home deck, as in Anki. */
export class DeckSoundOptions {
  private listing?: Listing;

  constructor(private readonly collection: Collection) {}

  async of({ cardId, deckName }: CardInfo): Promise<SoundOptions> {
    if (!this.listing?.names.has(deckName) || Date.now() - this.listing.readAt > FRESH_MS)
      this.listing = await this.list();
    const isHomeAmong = async (decks: Deck[]): Promise<boolean> =>
      decks.length > 0 &&
      (await this.collection.call('findCards', { query: allOf(cardIds([cardId]), inDecks(decks)) })).length >
        0;
    const [isQuiet, skipsQuestion] = await Promise.all([
      isHomeAmong(this.listing.quiet),
      isHomeAmong(this.listing.skippingQuestion),
    ]);
    return { isQuiet, skipsQuestion };
  }

  private async list(): Promise<Listing> {
    const [decks, presets] = await Promise.all([
      this.collection.call('deckRecords'),
      this.collection.call('allPresets'),
    ]);
    const without = (option: 'autoplay' | 'replayq'): Deck[] =>
      decks.filter(({ preset }) => presets.find(({ id }) => id === preset)?.[option] === false);
    return {
      readAt: Date.now(),
      names: new Set(decks.map(({ name }) => name)),
      quiet: without('autoplay'),
      skippingQuestion: without('replayq'),
    };
  }
}
