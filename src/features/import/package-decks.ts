import { difference, uniq } from 'es-toolkit';
import {
  type Collection,
  type AnkiPackage,
  type DeckRecord,
  DEFAULT_PRESET_ID,
  folded,
  type Overlap,
  type PackageDeck,
  sameName,
} from '../../collection';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';

export interface PlacedDecks {
  /** The decks that get cards. */
  names: string[];
  /** Call after the import. */
  assignPresets(): Promise<void>;
}

/**
 * Puts a package's decks under `parent`, and takes from them all that Anki would put on the user's own decks and
 * presets. AnkiConnect before Anki 26.09 copies even a blank description, and a preset over one of the same id.
 */
export async function placeDecks(
  collection: Collection,
  copy: AnkiPackage,
  descriptions: Overlap['descriptions'],
  parent?: string,
): Promise<PlacedDecks> {
  const { catalogue } = copy;
  const homeIds = new Set(copy.cards().map((card) => card.did));
  const homes = (): PackageDeck[] => catalogue.decks().filter(({ id }) => homeIds.has(id));
  if (parent && homes().some(({ name }) => !sameName(name.split('::')[0] ?? '', parent)))
    catalogue.renameDecks(({ name }) => `${parent}::${name}`);
  const names = homes().map(({ name }) => name);

  const [records, presets] = await Promise.all([
    collection.call('deckRecords'),
    collection.call('allPresets'),
  ]);
  const own = new Map(records.map((record) => [folded(record.name), record]));
  const reached = uniq(names.flatMap(pathTo).map(folded));
  const existing = reached.flatMap((name) => own.get(name) ?? []);
  existing.forEach(refuseFiltered);

  const defined = new Set(catalogue.decks().map(({ name }) => folded(name)));
  for (const { name } of existing) if (!defined.has(folded(name))) catalogue.addDeck(name);
  const decks = catalogue.deckSettings();
  const shared = decks.filter(({ name }) => own.has(folded(name)));
  for (const { id, name } of shared)
    catalogue.makeDecksPlain(
      [id],
      descriptions.find(({ deck }) => sameName(deck, name)),
    );

  const onOwnPreset = difference(decks, shared).filter(
    ({ preset }) => preset !== DEFAULT_PRESET_ID && presets.some(({ id }) => id === preset),
  );
  catalogue.useDefaultPreset(onOwnPreset.map(({ id }) => id));
  return {
    names,
    async assignPresets() {
      for (const { name, preset } of onOwnPreset) {
        const deck = await collection.call('findDeck', { name });
        if (deck) await collection.call('saveDeck', { id: deck.id, preset });
      }
    },
  };
}

/** `A` and `A::B`, for `A::B`. */
const pathTo = (name: string): string[] =>
  name.split('::').map((_, level, levels) => levels.slice(0, level + 1).join('::'));

function refuseFiltered({ name, preset }: DeckRecord): void {
  if (preset !== null) return;
  throw new InputError(
    `The package has a deck ${quote(name)}, and yours of that name is a filtered deck. Give a deck_name to import it under.`,
  );
}
