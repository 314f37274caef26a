import { Injectable } from '@nestjs/common';
import {
  allDecks,
  Collection,
  type Deck,
  folded,
  inDecks,
  lookIfLost,
  sameName,
  subtree,
} from '../../collection';
import { InputError } from '../../errors';
import type { Change } from '../../journal';
import { quote, suggest } from '../../toolkit';
import { decks, expectedDecks } from './decks.kind';

const ASCII_CONTROL = /(?=\p{ASCII})\p{Cc}/gu;
const PADDING = /^[\p{White_Space}:]+|[\p{White_Space}:]+$/gu;

/** Anki creates any deck that some reads name, so a caller's deck name always goes through here first. */
@Injectable()
export class DecksService {
  constructor(private readonly collection: Collection) {}

  all(): Promise<Deck[]> {
    return allDecks(this.collection);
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
    const deck = await this.collection.call('findDeck', { name: cleanDeckName(name) });
    if (!deck) await this.checkParents(name);
    if (!deck?.isFiltered) return deck ?? undefined;
    throw new InputError(
      `${quote(deck.name)} is a filtered deck, which only borrows cards. Choose a normal deck.`,
    );
  }

  /** Refuses a new deck that Anki could not create. */
  async checkParents(name: string): Promise<void> {
    const levels = cleanDeckName(name).split('::');
    const parents = await Promise.all(
      levels
        .slice(1)
        .map((_, i) => this.collection.call('findDeck', { name: levels.slice(0, i + 1).join('::') })),
    );
    const filtered = parents.find((parent) => parent?.isFiltered);
    if (filtered)
      throw new InputError(`${quote(filtered.name)} is a filtered deck, which cannot have subdecks.`);
  }

  async create(name: string, change: Change): Promise<Deck> {
    const deck = cleanDeckName(name);
    const recordNew = await this.watch([deck], change);
    const creating = this.collection.call('createDeck', { deck });
    const after = recordNew();
    const [id, all] = await Promise.all([
      lookIfLost(creating, async () => findDeck(deck, await after)?.id),
      after,
    ]);
    return all.find((stored) => stored.id === id) ?? { id, name: deck };
  }

  /** Call before these decks may be created. The function that it gives records the new ones, parents included. */
  async watch(names: string[], change: Change): Promise<() => Promise<Deck[]>> {
    const before = await this.all();
    const known = new Set(before.map(({ id }) => id));
    await change.expect(expectedDecks(names, before));
    const paths = names.map((name) => `${folded(name)}::`);
    return async () => {
      const all = await this.all();
      const made = all.filter(
        ({ id, name }) => !known.has(id) && paths.some((path) => path.startsWith(`${folded(name)}::`)),
      );
      change.added(decks.of(made.map(({ id }) => id)));
      return all;
    };
  }
}

export function findDeck<T extends Deck>(name: string, decks: readonly T[]): T | undefined {
  const wanted = cleanDeckName(name);
  return decks.find((deck) => sameName(deck.name, wanted));
}

export function requireDeck<T extends Deck>(name: string, decks: readonly T[]): T {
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
