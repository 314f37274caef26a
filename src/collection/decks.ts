import type { Collection } from './collection';

export interface Deck {
  id: number;
  /** The full path, with `::` between levels. */
  name: string;
}

export const DEFAULT_DECK_ID = 1;
export const DEFAULT_PRESET_ID = 1;

/** Every deck, in the order of Anki's deck list. */
export async function allDecks(collection: Collection): Promise<Deck[]> {
  // A JSON object cannot keep the order of names that look like numbers, so the order comes from the list.
  const [names, ids] = await Promise.all([collection.call('deckNames'), collection.call('deckNamesAndIds')]);
  return names.flatMap((name) => (ids[name] === undefined ? [] : [{ id: ids[name], name }]));
}

export function parentName(name: string): string | undefined {
  const end = name.lastIndexOf('::');
  return end === -1 ? undefined : name.slice(0, end);
}

export function isTopLevel(deck: Deck): boolean {
  return parentName(deck.name) === undefined;
}

export function isWithin(deck: Deck, root: Deck): boolean {
  return deck.id === root.id || deck.name.startsWith(`${root.name}::`);
}

/** The deck and all decks below it, in the order given. */
export function subtree<T extends Deck>(root: Deck, decks: readonly T[]): T[] {
  return decks.filter((deck) => isWithin(deck, root));
}
