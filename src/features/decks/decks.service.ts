import { Injectable } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { type Deck, subtree } from '../../anki/decks';
import { sameName } from '../../anki/names';
import { inDecks } from '../../anki/search';
import { InputError } from '../../errors';
import { quote, suggest } from '../../toolkit';

const ASCII_CONTROL = /(?=\p{ASCII})\p{Cc}/gu;
const PADDING = /^[\p{White_Space}:]+|[\p{White_Space}:]+$/gu;

/** Anki creates any deck that some reads name, so a caller's deck name always goes through here first. */
@Injectable()
export class DecksService {
  constructor(private readonly anki: AnkiClient) {}

  /** Every deck, in the order of Anki's deck list. */
  async all(): Promise<Deck[]> {
    // A JSON object cannot keep the order of names that look like numbers, so the order comes from the list.
    const [names, ids] = await Promise.all([this.anki.call('deckNames'), this.anki.call('deckNamesAndIds')]);
    return names.flatMap((name) => (ids[name] === undefined ? [] : [{ id: ids[name], name }]));
  }

  async get(name: string): Promise<Deck> {
    return requireDeck(name, await this.all());
  }

  /** The named deck followed by its subdecks, or every deck when there is no name. */
  async tree(name?: string): Promise<Deck[]> {
    const decks = await this.all();
    return name?.trim() ? subtree(requireDeck(name, decks), decks) : decks;
  }

  /** Matches the cards of a deck's tree. With no name there is no term: listing every deck is ten times slower. */
  async searchTerm(name?: string): Promise<string | undefined> {
    return name?.trim() ? inDecks(await this.tree(name)) : undefined;
  }

  /** The deck that is to receive cards, or undefined when it does not exist yet. */
  async findHome(name: string): Promise<Deck | undefined> {
    const [decks, configAsNamed] = await Promise.all([
      this.all(),
      this.anki.call('getDeckConfig', { deck: cleanDeckName(name) }),
    ]);
    const deck = findDeck(name, decks);
    if (!deck) return undefined;
    // The old add-on finds a deck's options only under its exact name.
    const config = configAsNamed || (await this.anki.call('getDeckConfig', { deck: deck.name }));
    if (config && config.dyn) {
      throw new InputError(
        `${quote(deck.name)} is a filtered deck, which only borrows cards. Choose a normal deck.`,
      );
    }
    return deck;
  }

  /** The deck that is to receive cards, created if it is missing. */
  async ensure(name: string): Promise<Deck & { created: boolean }> {
    const existing = await this.findHome(name);
    return existing ? { ...existing, created: false } : { ...(await this.create(name)), created: true };
  }

  async create(name: string): Promise<Deck> {
    const deck = cleanDeckName(name);
    const [id, decks] = await Promise.all([this.anki.call('createDeck', { deck }), this.all()]);
    return decks.find((stored) => stored.id === id) ?? { id, name: deck };
  }
}

export function findDeck(name: string, decks: readonly Deck[]): Deck | undefined {
  const wanted = cleanDeckName(name);
  return decks.find((deck) => sameName(deck.name, wanted));
}

export function requireDeck(name: string, decks: readonly Deck[]): Deck {
  const deck = findDeck(name, decks);
  if (deck) return deck;
  const names = decks.map((known) => known.name);
  throw new InputError(`There is no deck ${quote(name)}. ${suggest(name, names)}`);
}

/** The name as Anki would store it. Any other form could pass for a new deck and still land in an existing one. */
export function cleanDeckName(name: string): string {
  const levels = name.split('::').map((level) => level.replace(ASCII_CONTROL, '').replace(PADDING, ''));
  if (levels.includes('')) {
    throw new InputError(`The deck name ${quote(name)} has a blank level. Write it like "Parent::Child".`);
  }
  return levels.join('::');
}
